// Package pages shows a cluster to a browser.
//
// It knows only what the status methods tell any viewer, and asks the leader for
// that, so a follower serves the same pages. It changes nothing.
package pages

import (
	"context"
	"embed"
	"errors"
	"html/template"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"example.com/tandem/internal/base/palette"
	"example.com/tandem/internal/base/prose"
	"example.com/tandem/internal/base/wire"
)

//go:embed assets templates
var files embed.FS

// Every program that uses tandem carries this package, and few serve a page.
var templates = sync.OnceValue(func() *template.Template {
	own := template.Must(template.New("").Funcs(functions).ParseFS(files, "templates/*"))
	return template.Must(own.ParseFS(palette.Files, "hatching.html"))
})

// policy lets a page load only this package's assets, should a user's text ever be taken for markup.
const policy = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; " +
	"base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// answerWithin bounds all the calls that one page makes.
const answerWithin = 10 * time.Second

// A page is a template and what it shows.
type page struct {
	template string
	Title    string
	Live     bool // it may change, so the browser keeps fetching it
	View     any
}

type site struct {
	cluster *wire.Cluster
}

// Handler serves the pages. The caller checks tokens.
func Handler(cluster *wire.Cluster) http.Handler {
	s, mux := site{cluster}, http.NewServeMux()
	mux.Handle("GET /{$}", show(s.overview))
	mux.Handle("GET /jobs", show(s.jobs))
	mux.Handle("GET /jobs/{job}", show(s.job))
	mux.Handle("GET /jobs/{job}/{attempt}", show(s.attempt))
	mux.Handle("GET /applications", show(s.applications))
	mux.Handle("GET /applications/{app}", show(s.application))
	mux.Handle("GET /applications/{app}/datasets/{dataset}", show(s.dataset))
	mux.Handle("GET /assets/{name}", http.FileServerFS(files))
	mux.Handle("GET /palette.css", http.FileServerFS(palette.Files))
	mux.Handle("/", show(func(*http.Request) (page, error) {
		return page{}, wire.Refuse(http.StatusNotFound, "there is no such page")
	}))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

func show(build func(*http.Request) (page, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), answerWithin)
		defer cancel()
		p, err := build(r.WithContext(ctx))
		status := http.StatusOK
		if refusal, ok := errors.AsType[*wire.Refusal](err); ok && refusal.Status == http.StatusNotFound {
			status, p = refusal.Status, page{"problem.html", "Not found", false, err.Error()}
		} else if err != nil {
			status, p = http.StatusServiceUnavailable, page{"problem.html", "Waiting for a leader", true, err.Error()}
		}
		var html strings.Builder
		if err := templates().ExecuteTemplate(&html, p.template, p); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, prose.UnbrokenHTML(html.String())) // If this fails, the browser asks again.
	}
}
