// Package palette has the colours that reports and the job tracker's pages share,
// so that a phase looks the same wherever it is drawn.
package palette

import "embed"

// Files are two templates: palette.css, and hatching.html, which goes first in a
// page's body and holds the patterns that palette.css names.
//
//go:embed palette.css hatching.html
var Files embed.FS
