// Package causes measures how often a signal names the line that is at fault, in
// three Go web apps that are not ours. Its test needs the tag causes; make
// test-causes runs it.
package causes
