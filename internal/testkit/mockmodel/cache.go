package mockmodel

import (
	"crypto/sha256"
	"encoding/json"
	"slices"

	"github.com/humanishtest/humanish/labs"
)

// prefix is a request's input up to the end of one of its blocks.
type prefix struct {
	digest [32]byte
	// tokens counts four bytes of JSON as one, and an image as 1,500.
	tokens int64
	// marked is set if the block has a cache breakpoint.
	marked bool
}

// add appends a block, which must be given without its breakpoint.
func (r *Request) add(block any, images int, marked bool) {
	data, _ := json.Marshal(block)
	var last prefix
	if n := len(r.prefixes); n > 0 {
		last = r.prefixes[n-1]
	}
	tokens := int64(len(data)+3) / 4
	if images > 0 {
		tokens = int64(images) * 1500
	}
	r.prefixes = append(r.prefixes, prefix{sha256.Sum256(append(last.digest[:], data...)), last.tokens + tokens, marked})
}

// meter bills a request by its vendor's rules, and keeps what it writes.
// OpenAI's cache, from GPT-5.6, is read only at the request's latest 80
// breakpoints, of which it adds one at the end unless the mode is explicit.
// Anthropic's is read at a breakpoint or up to 20 blocks before one.
func (s *Server) meter(r Request) *labs.Usage {
	least, lookBack := int64(1024), 0
	if r.API == Messages || r.gateway() {
		least, lookBack = 512, 20
	}
	var marks []int
	for i, p := range r.prefixes {
		if p.marked || r.API == Responses && r.Params.PromptCacheOptions.Mode != "explicit" && i == len(r.prefixes)-1 {
			marks = append(marks, i)
		}
	}
	u := &labs.Usage{Input: r.prefixes[len(r.prefixes)-1].tokens, Output: 100}
	for _, mark := range marks[max(0, len(marks)-80):] {
		for _, p := range r.prefixes[max(0, mark-lookBack) : mark+1] {
			if s.cached[p.digest] {
				u.CachedInput = max(u.CachedInput, p.tokens)
			}
		}
	}
	for _, mark := range slices.Backward(marks[max(0, len(marks)-4):]) {
		if p := r.prefixes[mark]; p.tokens >= least {
			s.cached[p.digest], u.CacheWriteInput = true, max(u.CacheWriteInput, p.tokens-u.CachedInput)
		}
	}
	return u
}
