"""Converts a SmolLM2 checkpoint to GGUF: convert.py CHECKPOINT_DIR OUT.gguf

llama.cpp's own converter is not in its packages, and needs PyTorch.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np

source, out = Path(sys.argv[1]), sys.argv[2]
config = json.loads((source / "config.json").read_text())
tokenizer = json.loads((source / "tokenizer.json").read_text(encoding="utf-8"))
layers = config["num_hidden_layers"]
heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}

writer = gguf.GGUFWriter(out, "llama", use_temp_file=True)
writer.add_block_count(layers)
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads["q_proj"])
writer.add_head_count_kv(heads["k_proj"])
writer.add_rope_freq_base(config["rope_theta"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

vocabulary = tokenizer["model"]["vocab"]
tokens = sorted(vocabulary, key=vocabulary.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
writer.add_token_merges(tokenizer["model"]["merges"])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)

# A safetensors file is a length, a JSON index, and then the tensors.
raw = np.memmap(source / "model.safetensors", dtype=np.uint8, mode="r")
start = 8 + int(raw[:8].view("<u8")[0])
index = json.loads(bytes(raw[8:start]))
index.pop("__metadata__", None)
names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
for name, entry in index.items():
    assert entry["dtype"] == "BF16", entry
    begin, end = entry["data_offsets"]
    tensor = np.array(raw[start + begin : start + end]).view("<u2").reshape(entry["shape"])
    if count := heads.get(name.split(".")[-2]):
        # llama.cpp rotates adjacent rows of a head; the checkpoint pairs its two halves.
        tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
    target = names.get_name(name, try_suffixes=(".weight",))
    if tensor.ndim == 1:
        writer.add_tensor(target, (tensor.astype("<u4") << 16).view("<f4"))
    else:
        writer.add_tensor(target, tensor.view(np.uint8), raw_dtype=gguf.GGMLQuantizationType.BF16)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
