package lab

import (
	"embed"
	"html/template"
	"io"
	"strings"

	"example.com/tandem/internal/base/palette"
)

var (
	//go:embed page/*.html
	templates embed.FS
	//go:embed page/lesson.css
	lessonStyle string
	//go:embed page/pictures.css
	pictureStyle string
)

// WriteHTML writes the lesson, with pictures, as one page that has no script and fetches nothing.
func (r *Result) WriteHTML(w io.Writer) error {
	page := template.New("")
	render := func(name string, data any) (template.HTML, error) {
		var markup strings.Builder
		err := page.ExecuteTemplate(&markup, name, data)
		return template.HTML(markup.String()), err
	}
	// The template action takes only a constant name, and each block names its own.
	template.Must(page.Funcs(template.FuncMap{"render": render}).ParseFS(templates, "page/*.html"))
	body, err := render("lesson.html", map[string]any{"Lesson": r.Lesson, "Blocks": r.content().blocks})
	if err != nil {
		return err
	}
	return palette.WriteDocument(w, r.Name, template.CSS(lessonStyle+pictureStyle), body)
}

// Markup is the report's page, with a style that applies to it alone.
func (r wholeReport) Markup() (template.HTML, error) {
	style, body, err := r.HTMLParts()
	return `<style>.report {` + template.HTML(style) + `}</style><div class="report">` + body + `</div>`, err
}
