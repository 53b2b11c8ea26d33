package docs

import (
	"archive/tar"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// These are the limits that a command can pass. The rest are tested in their packages.
func TestLimitsAreRefusedByName_Long(t *testing.T) {
	const sparse = "dd if=/dev/zero of=big bs=1 count=1 seek="
	var claims bytes.Buffer
	must(t, tar.NewWriter(&claims).WriteHeader(&tar.Header{Name: "huge", Size: 33 << 30}))
	page := read(t, ".md")[root+"/docs/limits.md"]
	for _, c := range []struct{ stated, command, refusal string }{
		{"128 MiB", sparse + "140000000; tandem run wordcount --input big --output out", "a line is longer than the limit of 128 MiB"},
		{"1 MiB", `{ cat farm.csv; echo '"'; seq -f 'D,2019,wheat,1,%g,1,1' 90000; } > open; tandem run yield --input open --output out`, "still open after 1 MiB"},
		{"16 MiB", `seq -f '#%0999g' 18000 > notes; tandem run pagerank --input notes`, "no whole row in its first 16 MiB"},
		{"1,000,000", "seq -s , 1000001 > wide; tandem run kmeans --input wide", "1000001 columns, and the limit is 1000000"},
		{"1,000,000", sparse + "2000000; tandem run wordcount --input big --split-size 1B --output out", "a job may have 1000000"},
		{"100,000", "tandem run wordcount --input farm.csv --reducers 100001", "100000"},
		{"100,000", "tandem run wordcount --input farm.csv --reducers 100001 --engine cached", "100000"},
		{"4 GiB", sparse + "4294967296; tandem streaming -files big -input farm.csv -output out", "the limit of 4 GiB"},
		{"32 GiB", "tandem streaming -archives claims.tar -input farm.csv -output out -mapper cat", "may unpack to 32 GiB"},
		{"5,000", "tandem cluster init out --tasktrackers 5001", "from 0 to 5000"},
		{"30,000", "tandem compare yield --input farm.csv --rounds 1001 --repeat 30", "the limit of 30000"},
		{"100,000", "tandem run kmeans --input farm.csv --k 100001", "from 1 to 100000"},
		{"1,000,000,000", "tandem lab rounds --rows 1000000001", "1,000,000,000"},
		{"256 MiB", sparse + "270000000; tandem report big", "larger than the 256 MiB"},
		{"64 arms", `echo "{\"schema\":1,\"workload\":\"w\",\"arms\":[$(printf '{},%.0s' {1..64}){}]}" > r; tandem report r`, "a report has 1 to 64"},
		{"1,000,000", "tandem compare yield --input farm.csv --project-machines 1000001", "from 1 to 1000000"},
	} {
		t.Run(c.refusal, func(t *testing.T) {
			t.Parallel()
			sh := newShell(t)
			must(t, os.WriteFile(filepath.Join(sh.dir, "claims.tar"), claims.Bytes(), 0o600))
			text, err := sh.command(c.command).CombinedOutput()
			if err == nil || !strings.Contains(string(text), c.refusal) || !strings.Contains(page, c.stated) {
				t.Errorf("%s: %v\n%.2000s", c.command, err, text)
			}
			sh.run("test ! -e out", nil)
		})
	}
}
