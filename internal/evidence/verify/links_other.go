//go:build !unix

package verify

import "io/fs"

// hardLinked cannot tell here: a directory entry has no link count. Such a
// file is still hashed and scanned.
func hardLinked(fs.FileInfo) bool { return false }
