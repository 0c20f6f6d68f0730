"""Writes the decoder, with its adapter merged in, for other engines to run."""

import json
import shutil
import tempfile
from pathlib import Path

from studybot.answering.decoder_choice import HEADS_FILE, REPLY_FILE, DecoderChoice, TrainingCard
from studybot.decoder.loading import StoredWeights, as_stored, save_stored
from studybot.decoder.tokenizer import Tokenizer
from studybot.errors import InputError
from studybot.export.gguf_file import write_gguf
from studybot.runtime.hub import model_folder

GGUF_FILE = "studybot-q8_0.gguf"


def export_decoder(choice: DecoderChoice, out: Path) -> None:
    """`out` becomes a Hugging Face folder with a GGUF file in it, whole or not at all."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} already holds something.", "Name a new or empty folder.")
    base = model_folder(choice.base)
    tokenizer, weights = Tokenizer(base), StoredWeights(base, choice.tuning)
    end, chat = tokenizer.end, tokenizer.family.chat
    stored = as_stored(weights.config, weights.read)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out) as name:
        scratch = Path(name)
        write_gguf(scratch / GGUF_FILE, weights.config, stored, base)
        save_stored(weights.config, stored, scratch)
        shutil.copyfile(base / "tokenizer.json", scratch / "tokenizer.json")
        stated = {
            "generation_config.json": {"eos_token_id": end, "pad_token_id": end},
            "tokenizer_config.json": {
                "tokenizer_class": "PreTrainedTokenizerFast",
                "eos_token": chat.end,
                "clean_up_tokenization_spaces": False,
                "chat_template": chat.template,
            },
        }
        for file, fields in stated.items():
            (scratch / file).write_text(json.dumps(fields, indent=2), encoding="utf-8")
        # No other engine can use these, but Studybot does when it is given the folder.
        unmerged = {HEADS_FILE: choice.heads, REPLY_FILE: choice.reply_adapter}
        for file, trained in unmerged.items():
            if trained:
                shutil.copyfile(trained, scratch / file)
        if choice.is_tuned or any(unmerged.values()):
            TrainingCard(base=None, calibration=choice.calibration).save(scratch)
        for path in list(scratch.iterdir()):
            path.replace(out / path.name)
