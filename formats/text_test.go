package formats_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tandem/formats"
	"example.com/tandem/hdfsio"
	"example.com/tandem/internal/filesys"
	"example.com/tandem/internal/testkit/testenv"
)

// packed returns what a compressor or an archive makes of a line of text.
func packed(t *testing.T, open func(io.Writer) (content io.Writer, whole io.Closer)) string {
	var stored bytes.Buffer
	content, whole := open(&stored)
	if _, err := io.WriteString(content, "a b c\n"); err != nil || whole.Close() != nil {
		t.Fatal("couldn't pack the text", err)
	}
	return stored.String()
}

func compressed(t *testing.T, compression hdfsio.Compression) string {
	return packed(t, func(w io.Writer) (io.Writer, io.Closer) {
		z := filesys.Compress(w, compression)
		return z, z
	})
}

func wantRefusal(t *testing.T, want string, paths ...string) {
	t.Helper()
	_, lines := collect(t, formats.Lines(paths...))
	_, pairs := collect(t, formats.KeyValues(paths...))
	_, values := collect(t, formats.JSONLines[int](paths...))
	_, rows := collect(t, formats.Table[[]int](options{}, paths...))
	for _, err := range []error{lines, pairs, values, rows} {
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), paths[len(paths)-1]) {
			t.Errorf("got %v, want an error that names the file and %s", err, want)
		}
	}
}

func TestBinaryFilesAreRefusedByName(t *testing.T) {
	for want, content := range map[string]string{
		"ORC":          "ORC\n\x06\n\x02\x00\x00\x12\x00",
		"Avro":         "Obj\x01\x04\x14avro.codec\x08null",
		"SequenceFile": "SEQ\x06\x19org.apache.hadoop.io.Text\x19org.apache.hadoop.io.Text\x00\x00",
		"xz":           "\xfd7zXZ\x00\x00\x04",
		"PDF":          "%PDF-1.4\n1 0 obj\n",
		"gzip":         compressed(t, hdfsio.Gzip),
		"zstd":         compressed(t, hdfsio.Zstd),
		"zlib":         compressed(t, hdfsio.Deflate),
		"xlsx": packed(t, func(w io.Writer) (io.Writer, io.Closer) {
			archive := zip.NewWriter(w)
			content, _ := archive.Create("xl/workbook.xml")
			return content, archive
		}),
		"tar": packed(t, func(w io.Writer) (io.Writer, io.Closer) {
			archive := tar.NewWriter(w)
			_ = archive.WriteHeader(&tar.Header{Name: "a.txt", Size: 6})
			return archive, archive
		}),
	} {
		wantRefusal(t, want, file(t, content))
		wantRefusal(t, want, file(t, "1\n"), file(t, content))
	}
}

func TestPublicBinaryFilesAreRefusedByName(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Data(t, "parquet"), "*.parquet"))
	bzip2, err := os.ReadFile(testenv.Data(t, "hadoop-lines/concat.bz2"))
	if err != nil || len(paths) == 0 {
		t.Fatal(paths, err)
	}
	wantRefusal(t, "bzip2", file(t, string(bzip2)))
	for _, path := range paths {
		wantRefusal(t, "Parquet", path)
	}
}

func TestTextMayStartAsABinaryFormatDoes(t *testing.T) {
	for _, line := range []string{"ORCHARD,12", "ORC", "PAR1 is a gene", "SEQ\tNAME", "SEQ\x01a\x02b", "Obj\x011", "BZh91AY&SY is how bzip2 starts",
		"x^2", "x\x01y", "%PDF-1.4 is a version", "ORC\xc9", "SEQ \x1b[1mbold"} {
		if got, err := collect(t, formats.Lines(file(t, line+"\n"))); err != nil || !slices.Equal(got, []string{line}) {
			t.Errorf("%q was read as %q, %v", line, got, err)
		}
	}
}

func TestEncodings(t *testing.T) {
	check[struct {
		Crop string `table:"variété"`
		N    int
	}](t, []tableCase{
		{"Windows", "vari\xe9t\xe9;n\nbl\xe9 \x80;1\n", options{Encoding: "cp1252"}, "[{blé € 1}]"},
		{"Japanese, with a byte like a bar", "\x83\x7c|1\n", options{Encoding: "Shift_JIS"}, "[{ポ 1}]"},
		{"UTF-16 with no mark", "\xe9\x00,\x001\x00\n\x00", options{Encoding: "utf-16le"}, "[{é 1}]"},
		{"a mark overrules it", "\ufeffblé,1\n", options{Encoding: "latin1"}, "[{blé 1}]"},
		{"lines are counted as decoded", strings.Repeat("\xe9\xe9\xe9,1\n", 50_000) + "a,x\n" + strings.Repeat("a,1\n", 9), options{Encoding: "latin1"}, "line 50001: column 2"},
		{"not named", "bl\xe9,1\n", options{}, "--encoding"},
		{"not named, in the header", "vari\xe9t\xe9;n\na;1\n", options{}, "--encoding"},
		{"unknown", "a,1\n", options{Encoding: "klingon"}, `the encoding "klingon" is unknown`},
	})
	path := file(t, "\"bl\xe9\"\n")
	if got, err := collect(t, formats.JSONLines[string](path).Encoding("latin1")); fmt.Sprint(got) != "[blé]" {
		t.Error(got, err)
	}
	if got, err := collect(t, formats.JSONLines[string](path)); err == nil || !strings.Contains(err.Error(), "line 1: the line isn't UTF-8") {
		t.Error(got, err)
	}
}
