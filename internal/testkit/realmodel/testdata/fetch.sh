#!/bin/sh
# Makes the model for "make test-model": fetch.sh OUT.gguf
# It downloads 3.4 GB, and needs curl, python3 and llama.cpp.
set -eu
out=$1
repo=HuggingFaceTB/SmolLM2-1.7B-Instruct
server=$(command -v llama-server) || {
	echo "llama-server is missing: micromamba install -c conda-forge llama.cpp, or brew install llama.cpp" >&2
	exit 1
}
quantize=$(dirname "$(realpath "$server")")/llama-quantize

mkdir -p "$(dirname "$out")"
work=$(mktemp -d "$out.XXXXXX")
trap 'rm -rf "$work"' EXIT
for file in config.json tokenizer.json model.safetensors; do
	curl -fsSL -o "$work/$file" "${HF_ENDPOINT:-https://huggingface.co}/$repo/resolve/main/$file"
done
python3 -m venv "$work/venv"
"$work/venv/bin/pip" install --quiet gguf==0.19.0
"$work/venv/bin/python" "$(dirname "$0")/convert.py" "$work" "$work/whole.gguf"
"$quantize" "$work/whole.gguf" "$work/small.gguf" Q8_0 >"$work/log" 2>&1 || { cat "$work/log" >&2; exit 1; }
mv "$work/small.gguf" "$out"
