// Package version tells which version of tandem a program was built with.
package version

import (
	_ "embed"
	"runtime/debug"
	"strings"
)

// Module is the path of tandem's module.
const Module = "example.com/tandem"

// File is the file that `tandem new` stamps with its own version, in a project's copy.
const File = "internal/base/version/VERSION"

//go:embed VERSION
var stamped string

// linked is set by the Makefile.
var linked string

// String returns tandem's version, never that of a user's module.
func String() string {
	if linked != "" {
		return linked
	}
	// Go records a checkout's commit as the version of the main module.
	build, ok := debug.ReadBuildInfo()
	if ok && build.Main.Path == Module && strings.HasPrefix(build.Main.Version, "v") {
		return build.Main.Version
	}
	return strings.TrimSpace(stamped)
}
