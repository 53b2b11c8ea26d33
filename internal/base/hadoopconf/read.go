// Package hadoopconf reads Hadoop's XML configuration files as Hadoop does.
package hadoopconf

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFiles ends files that include each other.
const maxFiles = 1000

// Read returns the properties of files and of those that they include. A later value
// replaces an earlier one, unless that was final. Variables are left as they are.
func Read(files ...string) (map[string]string, error) {
	r := reader{values: map[string]string{}, final: map[string]bool{}}
	for _, file := range files {
		r.dir = filepath.Dir(file)
		if err := r.read(file); err != nil {
			return nil, err
		}
	}
	return r.values, nil
}

type reader struct {
	values map[string]string
	final  map[string]bool
	dir    string // of the outermost file
	files  int
}

// An element is a configuration, a property, an include or a fallback.
type element struct {
	XMLName   xml.Name
	Name      string    `xml:"name"`
	Value     string    `xml:"value"`
	Final     string    `xml:"final"`
	NameAttr  string    `xml:"name,attr"`
	ValueAttr string    `xml:"value,attr"`
	FinalAttr string    `xml:"final,attr"`
	Href      string    `xml:"href,attr"`
	Children  []element `xml:",any"`
}

func (r *reader) read(file string) error {
	r.files++
	if r.files > maxFiles {
		return fmt.Errorf("%s: more than %d files are included, so perhaps it includes itself", file, maxFiles)
	}
	root, err := parse(file)
	if err != nil {
		return err
	}
	return r.apply(file, []element{root})
}

func parse(file string) (root element, err error) {
	stored, err := os.Open(file)
	if err != nil {
		return root, err
	}
	defer stored.Close()
	decoder := xml.NewDecoder(transform.NewReader(stored, unicode.BOMOverride(transform.Nop)))
	decoder.CharsetReader = func(name string, text io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToUpper(name), "UTF-16") {
			return text, nil // Its byte order mark has had it decoded.
		}
		encoding, err := htmlindex.Get(name)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(text), nil
	}
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return root, fmt.Errorf("%s has no <configuration>", file)
	} else if err != nil {
		return root, fmt.Errorf("%s: %w", file, err)
	}
	if kind := root.XMLName.Local; kind != "configuration" && kind != "property" {
		return root, fmt.Errorf("%s starts with <%s>, and not <configuration>", file, kind)
	}
	return root, nil
}

func (r *reader) apply(file string, elements []element) (err error) {
	for _, e := range elements {
		switch e.XMLName.Local {
		case "property":
			r.set(e)
		case "include":
			err = r.include(file, e)
		default:
			err = r.apply(file, e.Children)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) set(property element) {
	key := NewName(cmp.Or(property.Name, property.NameAttr))
	if value := cmp.Or(property.Value, property.ValueAttr); value != "" && !r.final[key] {
		r.values[key] = value
	}
	if cmp.Or(property.Final, property.FinalAttr) == "true" {
		r.final[key] = true
	}
}

func (r *reader) include(file string, include element) error {
	candidates := []string{include.Href}
	if address, err := url.Parse(include.Href); err == nil && address.Scheme == "file" {
		candidates = []string{address.Path}
	} else if err == nil && address.Scheme != "" {
		return fmt.Errorf("%s includes %s, and only local files can be included", file, include.Href)
	} else if !filepath.IsAbs(include.Href) {
		// Hadoop looks first on its class path, which starts with the configuration's folder.
		candidates = []string{filepath.Join(r.dir, include.Href), filepath.Join(filepath.Dir(file), include.Href)}
	}
	for _, candidate := range candidates {
		if _, err := os.Stat(candidate); !errors.Is(err, os.ErrNotExist) {
			return r.read(candidate)
		}
	}
	for _, child := range include.Children {
		if child.XMLName.Local == "fallback" {
			return r.apply(file, child.Children)
		}
	}
	return fmt.Errorf("%s includes %s, which doesn't exist", file, include.Href)
}
