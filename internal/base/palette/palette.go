// Package palette has the colours and styles that reports, lessons and the job
// tracker's pages share, so that a phase looks the same wherever it is drawn.
package palette

import (
	"embed"
	"html/template"
	"io"
	"sync"

	"example.com/tandem/internal/base/prose"
)

// Files are templates. Among them are palette.css, and hatching.html, which goes first
// in a page's body and holds the patterns that palette.css names.
//
//go:embed *.css *.html
var Files embed.FS

// Every program that uses tandem carries this package, and few write a page.
var document = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("document.html").ParseFS(Files, "*"))
})

// WriteDocument writes a page that stands alone: it may run no script and fetch nothing.
// Its style adds to document.css, and no number in its body is split from its unit.
func WriteDocument(w io.Writer, title string, style template.CSS, body template.HTML) error {
	return document().Execute(w, map[string]any{
		"Title": prose.Visible(title), "Style": style, "Body": template.HTML(prose.UnbrokenHTML(string(body))),
	})
}
