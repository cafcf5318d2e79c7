import copy

import pytest
import torch

from samewise.demonstrations.concepts.network import ConceptNetwork
from samewise.demonstrations.concepts.training import Training
from samewise.demonstrations.pool import Solved, read_pool
from samewise.demonstrations.recipe import Recipe
from samewise.models.local.weights import read_network
from tests.demonstrations.pools import ARCHITECTURES, TWO_TASKS, write_shop, write_tiny_model

POOL = read_pool(TWO_TASKS)[:4]
MEMBERS = [0, 1, 0, 1]


@pytest.fixture(scope="module", params=ARCHITECTURES)
def network(request, tmp_path_factory):
    return ConceptNetwork(write_tiny_model(tmp_path_factory.mktemp("model"), request.param), "cpu")


def with_larger_vocabulary(frozen, rows):
    """The textbook way, which the hooks must equal."""
    model, new = copy.deepcopy(frozen), rows.flatten(0, 1)
    model.resize_token_embeddings(frozen.config.vocab_size + len(new), mean_resizing=False)
    for layer in (model.get_input_embeddings(), model.get_output_embeddings()):
        layer.weight.data[-len(new) :] = new
    return model


def logprob(model, context, target):
    logprobs = model(torch.tensor([context + target])).logits[0, len(context) - 1 : -1].log_softmax(-1)
    return logprobs[range(len(target)), target].sum().item()


@torch.no_grad()
def test_batched_scores_equal_those_of_a_model_with_a_larger_vocabulary(network):
    rows, pairs = network.random_rows(2, 3, seed=0), [network.encode(solved, 3) for solved in POOL]
    model, concepts = with_larger_vocabulary(network.frozen, rows), [[258, 259, 260], [261, 262, 263]]

    expected = [[logprob(model, pair.statement + pair.code, concept) for concept in concepts] for pair in pairs]
    torch.testing.assert_close(network.concept_logprobs(rows, pairs, [[0] * 4, [1] * 4]), torch.tensor(expected))

    each = [
        logprob(model, concepts[task] + pair.statement, pair.code) for pair, task in zip(pairs, MEMBERS, strict=True)
    ]
    assert network.code_logprobs(rows, pairs, MEMBERS).sum().item() == pytest.approx(sum(each), rel=1e-5)


@pytest.mark.parametrize("objective", ["code", "both"])
def test_the_loss_falls_and_no_other_weight_moves(network, objective):
    before = copy.deepcopy(network.frozen.state_dict())
    plain = network.frozen(torch.tensor([[1, 2, 3]])).logits
    pairs = [network.encode(solved, 10) for solved in POOL]
    training = Training(network, pairs, MEMBERS, Recipe(objective=objective))
    for _ in range(10):
        training.step()
    assert training.losses[-1] < training.losses[0]
    after = network.frozen.state_dict()
    assert after.keys() == before.keys()
    assert all(torch.equal(before[name], after[name]) for name in before)
    assert torch.equal(network.frozen(torch.tensor([[1, 2, 3]])).logits, plain)


def test_a_long_pair_is_cut_to_the_context(tmp_path):
    network = ConceptNetwork(write_tiny_model(tmp_path), "cpu")
    pair = network.encode(Solved("word " * 500, "x = 1\n" * 500, None, {}), 10)
    assert (len(pair.statement), len(pair.code)) == (251, 251)
    assert network.concept_logprobs(network.random_rows(1, 10, 0), [pair], [[0]]).isfinite().all()


def test_with_one_task_both_objectives_are_the_published_one(network):
    pairs = [network.encode(solved, 10) for solved in POOL]
    runs = [Training(network, pairs, [0] * 4, Recipe(objective=objective)) for objective in ("code", "both")]
    for training in runs:
        training.step()
    assert torch.equal(runs[0].rows, runs[1].rows)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_weights_held_in_16_bits_give_the_gradient_and_the_fingerprint_of_plain_ones(tmp_path, architecture):
    weights = read_network(write_tiny_model(tmp_path, architecture)).bfloat16()
    outcomes = []
    for precision in (torch.bfloat16, torch.float32):
        weights.to(precision).save_pretrained(tmp_path)
        network = ConceptNetwork(str(tmp_path), "cpu")
        training = Training(network, [network.encode(solved, 10) for solved in POOL], MEMBERS, Recipe())
        training.step()
        outcomes.append((network.fingerprint, training.rows.grad))
    assert outcomes[0][0] == outcomes[1][0]
    torch.testing.assert_close(outcomes[0][1], outcomes[1][1], rtol=1e-3, atol=1e-4)


def test_a_projects_function_is_read_once_as_it_stands_in_its_file(network, tmp_path):
    solved = read_pool(write_shop(tmp_path))[0]
    pair = network.encode(solved, 10)
    assert network.tokenizer.decode(pair.statement) == solved.prompt
    assert network.tokenizer.decode(pair.statement + pair.code) == f"{solved.shown().code}\n"
