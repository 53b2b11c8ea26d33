package workloads

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/tandem"
	"example.com/tandem/compare"
	"example.com/tandem/formats"
)

// A matrixMarket is the top of a sparse matrix's file. Entry i j is an edge from i
// to j, and every number from 1 to the size is a vertex.
type matrixMarket struct {
	Vertices int64
	SizeLine string
	// Lookalikes counts the entries that are spelt as the size line is. A task can't
	// tell them from it, so it skips them all, and moreLinks puts them back.
	Lookalikes int64
}

// Some collections' files have lost one of the two percent signs.
var matrixBanner = regexp.MustCompile(`(?i)^%+\s*MatrixMarket\s`)

// maxDeclaredVertices is about as many final states as the driver may be sent.
const maxDeclaredVertices = 100_000_000

var entrySurvey = defineSurvey("count entries",
	func(in graphInput) formats.Input[string] {
		return formats.Parse(in.matrixLines(), func(line string) (string, error) {
			if line == in.Matrix.SizeLine {
				return "size", nil
			}
			return "entry", nil
		})
	},
	func(kind string, emit func(string, int64)) { emit(kind, 1) })

func (in *graphInput) openMatrix(ctx context.Context, app *tandem.App, options compare.Options, banner string) error {
	first, err := firstRecords(ctx, app.FS(), in.matrixLines(), 1)
	if err != nil {
		return err
	} else if len(first) == 0 {
		return errNoRows
	}
	entries, err := in.readMatrixTop(banner, first[0])
	if err != nil {
		return fmt.Errorf("%s is a Matrix Market file, but %w", in.name(), err)
	}
	counts, err := entrySurvey.run(ctx, app, *in, options)
	if err != nil {
		return err
	}
	in.Matrix.Lookalikes = counts["size"] - 1
	if found := counts["entry"] + in.Matrix.Lookalikes; found != entries {
		return fmt.Errorf("%s: its size line %q promises %d entries, and it has %d", in.name(), first[0], entries, found)
	}
	in.notes = append(in.notes, "An entry is an edge from its row to its column, and its value is ignored.")
	if in.Symmetric {
		in.notes = append(in.notes, "Each edge goes both ways, since the matrix is symmetric.")
	}
	return nil
}

// readMatrixTop returns how many entries there should be.
func (in *graphInput) readMatrixTop(banner, sizeLine string) (entries int64, _ error) {
	words := strings.Fields(strings.ToLower(banner))
	in.Symmetric = slices.Contains([]string{"symmetric", "skew-symmetric", "hermitian"}, words[len(words)-1])
	var rows, columns int64
	_, err := fmt.Sscanln(sizeLine, &rows, &columns, &entries)
	switch {
	case in.Adjacency || len(in.Table.Columns) > 0:
		return 0, errors.New("--adjacency and --columns are for other files: leave them out")
	case !slices.Contains(words, "coordinate"):
		return 0, errors.New("not in coordinate format, which is the one that is read: save the matrix as a sparse one")
	case !in.Symmetric && words[len(words)-1] != "general":
		return 0, fmt.Errorf("its first line ends with %q, and not with general or symmetric", words[len(words)-1])
	case err != nil || rows < 1:
		return 0, fmt.Errorf("%.60q isn't a size line: rows, columns and entries", sizeLine)
	case rows != columns:
		return 0, fmt.Errorf("it has %d rows and %d columns, and a graph's matrix is square", rows, columns)
	case rows > maxDeclaredVertices:
		return 0, fmt.Errorf("it has %d rows, and the limit is %d", rows, maxDeclaredVertices)
	}
	in.Matrix = &matrixMarket{Vertices: rows, SizeLine: sizeLine}
	return entries, nil
}

// matrixLines has the size line and the entries.
func (f Files) matrixLines() formats.Input[string] {
	return formats.Parse(f.filledLines(), func(line string) (string, error) {
		if line[0] == '%' {
			return "", formats.ErrSkip
		}
		return line, nil
	})
}

func (m *matrixMarket) parseEntry(line string) ([]int64, error) {
	if line == m.SizeLine {
		return nil, formats.ErrSkip
	}
	edge := make([]int64, 0, 2)
	for field := range strings.FieldsSeq(line) {
		vertex, err := strconv.ParseInt(field, 10, 64)
		if err != nil || vertex < 1 || vertex > m.Vertices {
			return nil, fmt.Errorf("%.60q isn't a row or column from 1 to %d, the matrix's size", field, m.Vertices)
		}
		edge = append(edge, vertex)
		if len(edge) == 2 {
			return edge, nil
		}
	}
	return nil, errors.New("the entry has a row and no column")
}

// moreLinks has every vertex, since some may have no edge.
func (m *matrixMarket) moreLinks(yield func([]int64) bool) {
	for i := range m.Vertices + m.Lookalikes {
		link := []int64{i + 1}
		if i >= m.Vertices {
			link = []int64{m.Vertices, m.Vertices}
		}
		if !yield(link) {
			return
		}
	}
}
