// Package axe runs axe-core on every view that an explorer reaches. Its suite
// has the build tag axe, and needs "npm install" in this directory: see make test-axe.
package axe
