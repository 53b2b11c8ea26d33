// Package palette has the colours and styles that reports, lessons and the job
// tracker's pages share, so that a phase looks the same wherever it is drawn.
package palette

import "embed"

// Files are templates. palette.css has the colours, and hatching.html, which goes
// first in a page's body, has the patterns that it names. head.html opens the head
// of a page that stands alone: it forbids scripts and fetches, and includes
// palette.css and document.css.
//
//go:embed *.css *.html
var Files embed.FS
