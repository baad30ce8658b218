"""Converts SmolLM3's safetensors to GGUF without torch: `python -m tests.support.smollm_gguf FOLDER OUT.gguf`."""

import json
import sys
from itertools import chain
from pathlib import Path

import gguf
import numpy as np


def tensors(path):
    data = np.memmap(path, mode="r")
    start = 8 + int.from_bytes(data[:8], "little")
    for name, entry in json.loads(bytes(data[8:start])).items():
        if name != "__metadata__":
            first, last = entry["data_offsets"]
            bfloat16 = data[start + first : start + last].view(np.uint16)
            yield name, (bfloat16.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def convert(folder, target):
    config, tokenizer = (json.loads((folder / f"{name}.json").read_bytes()) for name in ("config", "tokenizer"))
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    out = gguf.GGUFWriter(target, "smollm3")
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(heads["q_proj"])
    out.add_head_count_kv(heads["k_proj"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])

    added, kinds = tokenizer["added_tokens"], gguf.TokenType
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    vocabulary = sorted(ids, key=ids.get)
    special = {token["content"]: kinds.CONTROL if token["special"] else kinds.USER_DEFINED for token in added}
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smaug-bpe")
    out.add_token_list(vocabulary)
    out.add_token_types([special.get(token, kinds.NORMAL) for token in vocabulary])
    out.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)
    out.add_chat_template((folder / "chat_template.jinja").read_text(encoding="utf-8"))

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config["num_hidden_layers"])
    for name, weights in chain.from_iterable(map(tensors, sorted(folder.glob("*.safetensors")))):
        if count := heads.get(name.split(".")[-2]):  # llama.cpp rotates adjacent pairs, and transformers two halves
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        # With four bits in the embeddings, the model cannot tell <tool_call> from other rare tokens.
        kind = gguf.GGMLQuantizationType["F32" if weights.ndim == 1 else "F16" if "embed" in name else "Q4_0"]
        out.add_tensor(names.get_name(name, try_suffixes=(".weight",)), gguf.quantize(weights, kind), raw_dtype=kind)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    convert(Path(sys.argv[1]), sys.argv[2])
