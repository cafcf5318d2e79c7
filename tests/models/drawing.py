from samewise.models.protocol import Decoding
from samewise.sampling.drawing import requests_for
from samewise.sampling.prompts import build_prompt


def draw(problem, model, count, decoding=None, demonstrations=()):
    decoding = decoding or Decoding()
    prompt = build_prompt(problem, model, decoding, demonstrations)
    return model.sample(requests_for(prompt, range(count), decoding, 0))
