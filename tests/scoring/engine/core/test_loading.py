import shutil

import pytest
import torch

from scoring.default_models import NO_MODEL
from scoring.engine.core import model as loading
from scoring.engine.core.codec import Codec
from scoring.engine.core.model import load_model, load_models
from scoring.errors import MemoryShortageError, ModelError
from tests.tiny_models import CHAT


@pytest.mark.parametrize(
    ("template", "adds_opening", "openings"),
    [("{{ bos_token }}" + CHAT, True, 1), (CHAT, True, 1), (None, True, 1), (CHAT, False, 0)],
)
def test_the_beginning_of_text_token_is_neither_doubled_nor_missing(
    tiny, template, adds_opening, openings
):
    codec = Codec(tiny.tokenizer(template, adds_opening))
    assert (codec.frame_tokens + codec.encode("<s> rain")).count(0) == openings
    assert (codec.frame_tokens[0] == 0) == bool(openings)


def test_a_template_gets_a_fixed_date(tiny):
    assert Codec(tiny.tokenizer("{{ strftime_now('%d %b %Y') }}" + CHAT)).frame.startswith(
        "01 Jan 2025"
    )


def test_the_end_marker_closes_the_turn_and_a_poem_cannot_write_it(tiny):
    codec = Codec(tiny.tokenizer())
    assert codec.end_marker == "<|im_end|>"
    assert codec.end_token not in codec.encode("<|im_end|>")


@pytest.mark.parametrize("template", [CHAT, None])
def test_sentencepiece_scores_no_space_that_is_not_there(tiny, template):
    tokenizer, text = tiny.sentencepiece(template), "the rain,\n  é falls"
    codec = Codec(tokenizer)
    assert codec.frame_tokens + codec.encode(text) == tokenizer(codec.frame + text)["input_ids"]
    tokens, offsets = codec.encode_with_offsets(text)
    assert (tokens, offsets[0][0], offsets[-1][1]) == (codec.encode(text), 0, len(text))
    assert codec.decode(tokens) == text


def test_sentencepiece_keeps_the_space_that_a_template_writes_before_a_reply(tiny):
    template = (
        "{% for m in messages %}{% if m.role == 'user' %}[INST] {{ m.content }} [/INST]"
        "{% else %} {{ m.content }}<|im_end|>{% endif %}{% endfor %}"
    )
    codec = Codec(tiny.sentencepiece(template))
    assert (codec.decode(codec.encode("the rain")), codec.changes) == (" the rain", [])


def test_a_poem_is_scored_after_a_models_thinking_and_cannot_write_its_markers(tiny):
    model = tiny.load("thinking")
    codec = model.codec
    assert codec.frame.endswith("assistant\n<think>\n\n</think>\n\n")
    markers = {codec.pieces.index(each) for each in ("<think>", "</think>")}
    assert markers <= codec.special_tokens & set(codec.frame_tokens)
    assert not markers & set(codec.encode("I </think> you <think>"))
    assert codec.pieces.index("   ") in codec.encode("a\n   b")
    assert "tokenizing" in model.recipe
    assert "tokenizing" not in tiny.load().recipe


@pytest.fixture
def folder(tiny, tmp_path):
    return shutil.copytree(tiny.folder(), tmp_path / "model")


def test_a_damaged_model_is_named(folder):
    (folder / "model.safetensors").write_bytes((folder / "model.safetensors").read_bytes()[:5000])
    with pytest.raises(ModelError, match=r"could not be loaded .*fetch it again"):
        load_model(str(folder))


def test_missing_weights_are_not_made_up(folder):
    config = folder / "config.json"
    config.write_text(
        config.read_text().replace('"num_hidden_layers": 2', '"num_hidden_layers": 3')
    )
    with pytest.raises(ModelError, match="no weights for"):
        load_model(str(folder))


def test_a_folder_without_a_tokenizer_is_named(folder):
    (folder / "tokenizer.json").unlink()
    with pytest.raises(ModelError, match="no tokenizer files"):
        load_model(str(folder))


def test_pickled_weights_are_not_loaded(folder):
    (folder / "model.safetensors").unlink()
    torch.save({}, folder / "pytorch_model.bin")
    with pytest.raises(ModelError, match="safetensors"):
        load_model(str(folder))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"device": "abacus"}, "not a device"),
        ({"device": "cuda:99"}, "has no"),
        ({"dtype": "int8"}, "not a dtype"),
    ],
)
def test_a_wrong_setting_is_named(tiny, options, cause):
    with pytest.raises(ModelError, match=cause):
        load_model(tiny.folder(), **options)


def test_a_wrong_draft_model_is_named_at_once(tiny, tmp_path):
    with pytest.raises(ModelError, match="There is no model"):
        load_models(tiny.folder(), str(tmp_path / "absent"), "cpu", masked=NO_MODEL)


def test_a_draft_without_room_is_a_shortage_and_loads_once_there_is_some(tiny, monkeypatch):
    models = load_models(tiny.folder(), tiny.folder("qwen2"), "cpu", masked=NO_MODEL)

    def fail(*_):
        raise torch.OutOfMemoryError

    with monkeypatch.context() as patch:
        patch.setattr(loading, "build_scorer", fail)
        assert models.key
        assert repr(models)
        with pytest.raises(MemoryShortageError, match="does not fit"):
            _ = models.draft.scorer
    assert models.draft.scorer is models.draft.scorer


def test_a_drafts_folder_that_has_changed_since_loading_is_refused(tiny, folder):
    models = load_models(tiny.folder("qwen2"), str(folder), "cpu", masked=NO_MODEL)
    (folder / "generation_config.json").write_text("{}")
    with pytest.raises(ModelError, match="holds revision"):
        _ = models.draft.scorer


def test_a_folder_that_is_not_there_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"There is no model .*REMIXCMS_MODEL"):
        load_model(str(tmp_path / "absent"))
