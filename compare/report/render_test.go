package report

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"example.com/tandem/internal/testkit/property"
)

const script = `<script>console.error("ran")</script>`

// hostile puts text wherever a report holds a user's.
func hostile(text string) *Report {
	r := everyArm(3)
	r.Workload, r.Input.Paths, r.Machine.Processor = text, []string{text}, text
	r.Agree, r.Disagreement = false, text
	r.Arms[0].Answer, _ = json.Marshal(map[string]any{text: []any{map[string]string{"district": text}}})
	r.Arms[0].Notes = []string{text}
	r.Arms[0].Timeline[0].Stage, r.Arms[0].Timeline[0].Tracker = text, text
	r.Arms[1].Name = text
	return r
}

func TestTextFitsATerminal(t *testing.T) {
	long := everyArm(1000)
	long.Input.Paths = []string{strings.Repeat("folder/", 40), "b", "c", "d"}
	long.Settings.EmulatedDiskBandwidth = 100e6
	for name, r := range map[string]*Report{
		"every arm": long, "one pass": bothEngines(1), "one arm": reportOf(invent(Cached, 1000, textRound, textRound)),
	} {
		lines := strings.Split(render(t, r.WriteText), "\n")
		if len(lines) > 130 {
			t.Errorf("%s: %d lines", name, len(lines))
		}
		for _, line := range lines {
			if utf8.RuneCountInString(line) > 100 {
				t.Errorf("%s: too wide: %s", name, line)
			}
		}
	}
}

func TestEveryHeadingOverEmulatedTimesSaysSo(t *testing.T) {
	r := everyArm(3)
	r.Settings.EmulatedDiskBandwidth = 100e6
	for _, form := range []struct{ output, heading string }{
		{render(t, r.WriteText), `(.*)\n─+\n`}, {strings.ReplaceAll(render(t, r.WriteHTML), "\u00a0", " "), `<h2>(.*)</h2>`},
	} {
		labelled := 0
		for _, match := range regexp.MustCompile(form.heading).FindAllStringSubmatch(form.output, -1) {
			if strings.Contains(match[1], "emulated disk, 100 MB/s") {
				labelled++
			} else if !regexp.MustCompile(`^(Answer|Verdict|Bytes|Method)`).MatchString(match[1]) {
				t.Errorf("%q has no label", match[1])
			}
		}
		if labelled < 5 {
			t.Errorf("only %d headings are labelled", labelled)
		}
	}
}

func TestAnswersAreReadable(t *testing.T) {
	for answer, want := range map[string]string{
		`{"year":0.012345678901,"rows":12345678901,"crop":"a\"b"}`:     `[[year 0.01234568] [rows 12345678901] [crop a"b]]`,
		`{"centers":[[1.5,2],[3,4]],"sizes":[50,100]}`:                 `[[centers 1.5, 2] [ 3, 4] [sizes 50, 100]]`,
		`{"top":[{"vertex":7,"rank":0.25},{"vertex":9,"rank":1e-09}]}`: `[[top vertex 7, rank 0.25] [ vertex 9, rank 1e-09]]`,
		`[1,2,3,4,5,6,7,8,9,10,11,12,13,14]`:                           `[[answer 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, and 2 more]]`,
		`{"a":{"b":{"c":{"d":{"e":1}}}}}`:                              `[[a b (c (d …))]]`,
		`{"lines":["a\tb","c"]}`:                                       `[[lines a  b] [ c]]`,
		`{"sum":10251893.4}`:                                           `[[sum 10251893]]`,
		`[` + strings.Repeat("0.1234567,", 7) + `8]`:                   `[[answer ` + strings.Repeat("0.1234567, ", 5) + `0.1234567,] [   0.1234567, 8]]`,
		`2.5`:  `[[answer 2.5]]`,
		`{}`:   `[]`,
		`null`: `[]`,
	} {
		if got := fmt.Sprint(answerRows(json.RawMessage(answer))); got != want {
			t.Errorf("%s is shown as %s, want %s", answer, got, want)
		}
	}
}

func TestControlCharactersAreSpelledOut(t *testing.T) {
	r := hostile("a\x1b[2J\a\r\u009b\u202eb")
	for name, output := range map[string]string{"text": render(t, r.WriteText), "CSV": render(t, r.WriteCSV), "HTML": render(t, r.WriteHTML)} {
		if i := strings.IndexFunc(output, func(c rune) bool { return c != '\n' && unicode.In(c, unicode.Cc, unicode.Bidi_Control) }); i >= 0 {
			t.Errorf("the %s has %q", name, output[i:i+4])
		}
		if !strings.Contains(output, `a\x1b[2J\a\r\u009b\u202eb`) {
			t.Errorf("the %s lost the name", name)
		}
	}
}

func readCSV(t *testing.T, r *Report) (rows []map[string]string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(render(t, r.WriteCSV))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, cell := range record {
			row[records[0][i]] = cell
		}
		rows = append(rows, row)
	}
	return rows
}

func TestCSVHasEachFigureUnderItsName(t *testing.T) {
	r := reportOf(Arm{Name: Cached, Prepare: &Round{Seconds: 9}, Rounds: []Round{{
		Round: 1, Seconds: 28, Spread: Spread{27, 29}, Phases: Phases{1, 2, 3, 4, 5, 6, 7}, Tasks: 8, Slots: 17, RecordsParsed: 9, InputBytesRead: 10,
		DeviceBytesRead: new(int64(11)), LocalBytesRead: 12, LocalBytesWritten: 13, ShuffleBytes: 14, OutputBytesWritten: 15,
	}}})
	r.Settings.EmulatedDiskBandwidth = 16
	rows := readCSV(t, r)
	want := "map[arm:cached compute_seconds:3.000000 device_bytes_read:11 emulated_disk_bandwidth:16 input:farm.csv input_bytes_read:10 " +
		"local_bytes_read:12 local_bytes_written:13 max_seconds:29.000000 min_seconds:27.000000 output_bytes_written:15 parse_seconds:2.000000 " +
		"part:round read_seconds:1.000000 records_parsed:9 round:1 schedule_seconds:7.000000 seconds:28.000000 settled: shuffle_bytes:14 " +
		"shuffle_seconds:5.000000 slots:17 spill_seconds:4.000000 tasks:8 tracker_changes: workload:yield write_seconds:6.000000]"
	if got := fmt.Sprint(rows[1]); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if first := rows[0]; first["part"] != "prepare" || first["read_seconds"] != "" || first["device_bytes_read"] != "" {
		t.Errorf("what wasn't measured should be empty: %v", first)
	}
}

func TestNewCSVColumnsFollowTheOld(t *testing.T) {
	for r, want := range map[*Report]string{bothEngines(1): "slots", queries(1, Cached): "label"} {
		header, _, _ := strings.Cut(render(t, r.WriteCSV), "\n")
		if got := strings.Split(header, ",")[23:25]; got[0] != "device_bytes_read" || got[1] != want {
			t.Errorf("columns 24 and 25 of %s are %q", r.Workload, got)
		}
	}
}

func TestCSVCellsStayText(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", " =1": "' =1", "\t=1": `\t=1`, "a;=1+1": "a;'=1+1",
		script: script, `a,"b"`: `a,"b"`,
	} {
		row := readCSV(t, hostile(text))[3]
		if got := []string{row["workload"], row["input"], row["arm"]}; !slices.Equal(got, []string{want, want, want}) {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestRenderingsAreRecognised(t *testing.T) {
	r := bothEngines(2)
	if !IsRendering([]byte(render(t, r.WriteHTML)[:512])) || !IsRendering([]byte(render(t, r.WriteCSV)[:512])) {
		t.Error("a rendering isn't recognised")
	}
	if IsRendering([]byte("district,year,crop\n")) || IsRendering([]byte("<!doctype html>\n<title>Mine</title>")) {
		t.Error("a user's file is taken for a rendering")
	}
}

// Zeros, missing parts and arms of unequal length must not break a sum or a scale.
func TestAnyReportRenders(t *testing.T) {
	seconds := rapid.SampledFrom([]float64{0, 0, 1e-9, 0.003, 1, 5000})
	bytes := rapid.SampledFrom([]int64{0, 1, 1e9, 1 << 55})
	round := rapid.Custom(func(t *rapid.T) Round {
		return Round{
			Label: rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "label"), Seconds: seconds.Draw(t, "seconds"), Phases: Phases{Read: seconds.Draw(t, "read"), Schedule: seconds.Draw(t, "schedule")},
			InputBytesRead: bytes.Draw(t, "input"), DeviceBytesRead: rapid.Ptr(bytes, true).Draw(t, "device"),
		}
	})
	attempt := rapid.Custom(func(t *rapid.T) Attempt {
		return Attempt{Round: rapid.IntRange(0, 3).Draw(t, "round"), Start: seconds.Draw(t, "start"), Seconds: seconds.Draw(t, "seconds")}
	})
	arm := rapid.Custom(func(t *rapid.T) Arm {
		return Arm{
			Name: rapid.SampledFrom(append(ladder, armSource{name: "other"})).Draw(t, "name").name, TotalSeconds: seconds.Draw(t, "total"),
			Prepare: rapid.Ptr(round, true).Draw(t, "prepare"), Rounds: rapid.SliceOfN(round, 1, 4).Draw(t, "rounds"),
			MemoryBytes: bytes.Draw(t, "memory"), Timeline: rapid.SliceOfN(attempt, 0, 4).Draw(t, "timeline"),
		}
	})
	property.Check(t, func(t *rapid.T) {
		r := reportOf(rapid.SliceOfNDistinct(arm, 1, 4, func(a Arm) string { return a.Name }).Draw(t, "arms")...)
		r.Input.Bytes, r.ProjectTo = bytes.Draw(t, "input"), &Target{Bytes: bytes.Draw(t, "target")}
		r.Script = rapid.SampledFrom([]string{"", "a.py"}).Draw(t, "script")
		var out strings.Builder
		for _, err := range []error{r.WriteText(&out), r.WriteCSV(&out), r.WriteHTML(&out), json.NewEncoder(&out).Encode(r)} {
			if err != nil {
				t.Fatal(err)
			}
		}
		for _, wrong := range []string{"NaN", "Inf", "%!", `width="-`, `height="-`, "ZgotmplZ"} {
			if i := strings.Index(out.String(), wrong); i >= 0 {
				t.Fatalf("the output has %q", out.String()[max(0, i-80):i+len(wrong)])
			}
		}
	})
}
