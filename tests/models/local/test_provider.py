import subprocess
import sys

import pytest
import tokenizers
import torch
import transformers

from samewise.core.errors import ModelError
from samewise.core.problem import Problem
from samewise.models.loading import load_model
from samewise.models.protocol import Decoding, Prompt, Request
from tests.models.drawing import draw

WORDS = ["<end>", *(f"w{number}" for number in range(11))]
SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
LLAMA_LIKE = {**SIZES, "intermediate_size": 16, "num_key_value_heads": 1, "max_position_embeddings": 128}
ARCHITECTURES = {
    "llama": LLAMA_LIKE,
    "qwen2": {**LLAMA_LIKE, "tie_word_embeddings": True},
    "gpt_bigcode": SIZES,
    "gpt2": SIZES,
    "codegen": {**SIZES, "num_attention_heads": 4, "rotary_dim": 2},
    "bloom": SIZES,
    "mistral": {**LLAMA_LIKE, "sliding_window": 4},
    "mamba": {"hidden_size": 16, "num_hidden_layers": 2},
    "lfm2": {**LLAMA_LIKE, "layer_types": ["conv", "full_attention"]},
    "rwkv": {"hidden_size": 16, "num_hidden_layers": 2},
}
DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]


def tiny(folder, architecture="llama", dtype=torch.float32):
    torch.manual_seed(0)
    options = {"vocab_size": len(WORDS), "eos_token_id": 0, "bos_token_id": 0, **ARCHITECTURES[architecture]}
    network = transformers.AutoModelForCausalLM.from_config(transformers.AutoConfig.for_model(architecture, **options))
    for weight in network.parameters():
        torch.nn.init.normal_(weight, std=0.4)
    network.to(dtype).save_pretrained(folder)
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel({word: i for i, word in enumerate(WORDS)}))
    words.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, eos_token="<end>").save_pretrained(folder)
    return network.float().eval()


def true_logprob(network, prompt, reply):
    given = [WORDS.index(word) for word in prompt.split()]
    written = [WORDS.index(word) for word in reply.text.split()] + [0] * (reply.finish == "complete")
    with torch.no_grad():
        logprobs = network(torch.tensor([given + written])).logits[0, len(given) - 1 :].log_softmax(-1)
    return sum(logprobs[place, token].item() for place, token in enumerate(written))


def requests(texts, **decoding):
    return [Request(Prompt(text=text), seed, Decoding(**decoding)) for seed, text in enumerate(texts)]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    ("architecture", "dtype"),
    [
        *((name, torch.float32) for name in ARCHITECTURES),
        *((name, torch.bfloat16) for name in ("llama", "qwen2", "mamba")),
    ],
)
def test_log_probabilities_are_those_of_a_plain_forward_pass(tmp_path, monkeypatch, architecture, dtype, device):
    # For Qwen, transformers would put that family's own tokenizer in place of the one that was saved.
    monkeypatch.setattr(
        transformers.AutoTokenizer, "from_pretrained", transformers.PreTrainedTokenizerFast.from_pretrained
    )
    network = tiny(tmp_path, architecture, dtype)
    texts = ["w1 w2 w3", "w1 w2 w4 w5 w6 w7", "w1 w2 w3", "w1 w2"] * 2
    replies = load_model(tmp_path, cache=False, device=device).sample(requests(texts, max_tokens=12, temperature=2))
    assert len({reply.n_tokens for reply in replies}) > 1
    tolerance = 0.2 if (device, dtype) == ("cuda", torch.bfloat16) else 1e-3
    for text, reply in zip(texts, replies, strict=True):
        assert reply.logprob == pytest.approx(true_logprob(network, text, reply), abs=tolerance)


def test_replies_can_outgrow_the_room_kept_for_them(tmp_path, monkeypatch):
    monkeypatch.setattr("samewise.models.local.batch._SPARE_POSITIONS", 2)
    network = tiny(tmp_path)
    replies = load_model(tmp_path, cache=False, device="cpu").sample(requests(["w1 w2"] * 8, temperature=2))
    assert max(reply.n_tokens for reply in replies) > 9
    for reply in replies:
        assert reply.logprob == pytest.approx(true_logprob(network, "w1 w2", reply), abs=1e-3)


def test_the_prompt_is_computed_once_and_finished_rows_are_dropped(tmp_path):
    tiny(tmp_path)
    model = load_model(tmp_path, cache=False)
    computed = []
    model._network.get_input_embeddings().register_forward_hook(lambda _, given, __: computed.append(given[0].numel()))
    replies = model.sample(requests(["w1 w2 w3 w4"] * 8, max_tokens=30, temperature=2))
    assert sum(computed) == 4 + sum(reply.n_tokens - 1 for reply in replies)
    assert sum(reply.prompt_tokens for reply in replies) == 4


def test_a_reply_does_not_depend_on_its_company(tmp_path):
    tiny(tmp_path)
    model = load_model(tmp_path, cache=False)
    asked = requests(["w1 w2", "w3", "w1 w2", "w4 w5 w6"] * 10, max_tokens=5)
    assert [reply.text for reply in model.sample(asked)] == [model.sample([each])[0].text for each in asked]


@pytest.mark.parametrize("decoding", [{"temperature": 0.5}, {"top_k": 3}, {"top_p": 0.6}])
def test_tokens_are_drawn_from_the_distribution_asked_for(tmp_path, decoding):
    logits = tiny(tmp_path)(torch.tensor([[2]])).logits[:, -1].detach()
    warpers = [
        transformers.TemperatureLogitsWarper(decoding.get("temperature", 1.0)),
        transformers.TopKLogitsWarper(decoding.get("top_k", 50)),
        transformers.TopPLogitsWarper(decoding.get("top_p", 1.0)),
    ]
    expected = transformers.LogitsProcessorList(warpers)(None, logits).softmax(-1)[0].tolist()
    asked = requests(["w1"] * 1000, max_tokens=1, **{"temperature": 1.0, **decoding})
    drawn = [reply.text.strip() or "<end>" for reply in load_model(tmp_path, cache=False).sample(asked)]
    assert [drawn.count(word) / 1000 for word in WORDS] == pytest.approx(expected, abs=0.04)


def test_what_cannot_work_is_a_clear_error(tmp_path):
    with pytest.raises(ModelError, match="could not be run"):
        load_model(tmp_path, cache=False)
    tiny(tmp_path)
    with pytest.raises(ModelError, match="could not be run"):
        load_model(tmp_path, cache=False, device="abacus")
    with pytest.raises(ModelError, match=r"200 tokens .* at most 128"):
        load_model(tmp_path, cache=False).sample(requests(["w1 " * 200]))


def test_new_weights_in_a_folder_are_another_model(tmp_path):
    tiny(tmp_path)
    before = load_model(tmp_path, cache=False).identity
    tiny(tmp_path, dtype=torch.bfloat16)
    assert load_model(tmp_path, cache=False).identity != before


LEAVING_MIDWAY = """
import sys, threading
from samewise.models.loading import load_model
from samewise.models.protocol import Prompt, Request
model, started = load_model(sys.argv[1], cache=False), threading.Event()
model._network.register_forward_hook(lambda *_: started.set())
asked = [Request(Prompt(text="w1"), seed) for seed in range(5000)]
threading.Thread(target=model.sample, args=(asked,), daemon=True).start()
started.wait()
sys.exit(7)
"""


def test_the_process_ends_cleanly_while_a_thread_is_sampling(tmp_path):
    tiny(tmp_path)
    assert subprocess.run([sys.executable, "-c", LEAVING_MIDWAY, tmp_path], capture_output=True).returncode == 7


def test_a_real_model_stops_when_its_code_does(small_model):
    problem = Problem(prompt="Add two numbers.", entry_point="add", starter_code="def add(a, b):")
    (reply,) = draw(problem, small_model, 1, Decoding(temperature=0))
    assert reply.text.rstrip().endswith("return a + b")
    assert reply.finish == "complete"
