package builtin

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/sql-functions.md")

const opening = `# SQL functions

` + "```sql" + `
SELECT upper(district), round(sum(tonnes) / nullif(sum(hectares), 0), 2) AS yield
FROM farms GROUP BY ALL;
` + "```" + `

Each function has the meaning that it has in Spark 4.1 with ANSI mode on. Most give null for a
null argument, and aggregates skip nulls. Overflow and malformed input are usually
errors, and the functions whose names start with ` + "`try_`" + ` give null instead. Arguments in square
brackets may be left out. A call of any other of Spark's functions is refused by name.

<!-- This page is generated: go test ./internal/sql/function/builtin -run Manual -update -->
`

func manual() string {
	var page strings.Builder
	page.WriteString(opening)
	cell := strings.NewReplacer("|", `\|`).Replace
	for _, family := range Families() {
		heading := "\n## " + family.Title + "\n\n| Function | What it does |\n|---|---|\n"
		for _, f := range family.Functions {
			if f.Usage == "" {
				continue
			}
			doc := f.Doc
			if len(f.Aliases) > 0 {
				doc += " Also called `" + strings.Join(f.Aliases, "`, `") + "`."
			}
			fmt.Fprintf(&page, "%s| `%s` | %s |\n", heading, cell(f.Usage), cell(doc))
			heading = ""
		}
	}
	return page.String()
}

func TestManualIsCurrent(t *testing.T) {
	const path = "../../../../docs/sql-functions.md"
	if *update {
		if err := os.WriteFile(path, []byte(manual()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if page, err := os.ReadFile(path); err != nil || string(page) != manual() {
		t.Errorf("docs/sql-functions.md is stale: run this test with -update (%v)", err)
	}
}

func TestEachNameHasOneFunction(t *testing.T) {
	for _, family := range Families() {
		for i, f := range family.Functions {
			for _, name := range append([]string{f.Name}, f.Aliases...) {
				if Find(name) != &family.Functions[i] {
					t.Errorf("%s, in %q, is defined again later", name, family.Title)
				}
			}
			if f.Usage != "" && (f.Doc == "" || f.Resolve == nil) {
				t.Errorf("%s lacks a Doc or a Resolve", f.Name)
			}
		}
	}
}
