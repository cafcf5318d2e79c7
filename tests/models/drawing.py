from samewise.models.protocol import Decoding
from samewise.solving.prompts import build_prompt
from samewise.solving.replies import requests_for


def draw(problem, model, count, decoding=None, demonstrations=()):
    decoding = decoding or Decoding()
    prompt = build_prompt(problem, model, decoding, demonstrations)
    return model.sample(requests_for(prompt, range(count), decoding, 0))
