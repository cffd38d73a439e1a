// Package frame checks and blurs the PNG captures of a bundle.
package frame

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
)

const (
	signature = "\x89PNG\r\n\x1a\n"
	// maxPixels refuses a picture that is small on disk and huge in memory.
	maxPixels = 64 << 20
	// chunkOverhead is a chunk's length, type and checksum.
	chunkOverhead = 12
)

// Info is what a PNG says of itself.
type Info struct {
	Width, Height int
	// Bare is the file without Extra. It shares memory with the file if they are equal.
	Bare []byte
	// Extra is all that is not picture: comments, metadata, bytes after the end.
	Extra []byte
}

// Is reports whether data starts as a PNG does.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte(signature)) }

// Inspect checks a PNG's structure and checksums without decoding its pixels.
// Its error completes a sentence about the file.
func Inspect(data []byte) (Info, error) {
	if !Is(data) {
		return Info{}, errors.New("is not a PNG")
	}
	var info Info
	var kept [][]byte
	hasPixels := false
	for rest := data[len(signature):]; ; {
		chunk, ok := nextChunk(rest)
		if !ok {
			return Info{}, errors.New("is a damaged PNG")
		}
		rest = rest[len(chunk):]
		kind, body := string(chunk[4:8]), chunk[8:len(chunk)-4]
		if len(kept) == 0 {
			if kind != "IHDR" || len(body) != 13 {
				return Info{}, errors.New("is a damaged PNG")
			}
			info.Width, info.Height = int(binary.BigEndian.Uint32(body)), int(binary.BigEndian.Uint32(body[4:]))
		}
		if !isPicture(kind, len(body), len(kept)) {
			info.Extra = append(append(info.Extra, body...), '\n')
			continue
		}
		kept, hasPixels = append(kept, chunk), hasPixels || kind == "IDAT"
		if kind == "IEND" {
			info.Extra = append(info.Extra, rest...)
			break
		}
	}
	if !hasPixels || info.Width <= 0 || info.Height <= 0 || info.Width > maxPixels/info.Height {
		return Info{}, errors.New("has no pixels, or too many")
	}
	if info.Bare = data; len(info.Extra) > 0 {
		info.Bare = append([]byte(signature), bytes.Join(kept, nil)...)
	}
	return info, nil
}

func nextChunk(data []byte) ([]byte, bool) {
	if len(data) < chunkOverhead {
		return nil, false
	}
	size := int64(binary.BigEndian.Uint32(data)) + chunkOverhead
	if size > int64(len(data)) {
		return nil, false
	}
	return data[:size], crc32.ChecksumIEEE(data[4:size-4]) == binary.BigEndian.Uint32(data[size-4:])
}

func isPicture(kind string, size, index int) bool {
	switch kind {
	case "IHDR":
		return index == 0
	case "IEND":
		return size == 0
	}
	return kind == "IDAT" || kind == "PLTE" || kind == "tRNS"
}
