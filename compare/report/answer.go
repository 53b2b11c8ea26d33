package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"example.com/tandem/internal/base/prose"
)

// How much of an answer is shown. The JSON has all of it.
const (
	answerItems = 12
	answerDepth = 3
	answerWidth = 72
)

// A member is a field of a JSON object or, with no name, an element of an array.
type member struct {
	name  string
	value json.RawMessage
}

// answerRows lays an answer out as names and values. A list of lists, objects or strings
// gets a row for each.
func answerRows(answer json.RawMessage) (rows [][]string) {
	fields, more := members(answer)
	if len(fields) == 0 || fields[0].name == "" {
		if text := inline(answer, 0); text == "" || text == "null" {
			return nil
		}
		fields, more = []member{{"answer", answer}}, 0
	}
	for _, field := range fields {
		items, rest := members(field.value)
		if len(items) == 0 || items[0].name != "" || !nested(items[0].value) && items[0].value[0] != '"' {
			items, rest = []member{field}, 0
		}
		name := shorten(field.name, 24)
		for _, item := range items {
			for _, line := range wrapList(inline(item.value, 0)) {
				rows = append(rows, []string{name, line})
				name = ""
			}
		}
		if rest > 0 {
			rows = append(rows, []string{"", andMore(rest)})
		}
	}
	if more > 0 {
		rows = append(rows, []string{"", andMore(more)})
	}
	return rows
}

// wrapList breaks a long list after its commas, and indents what it carries over.
func wrapList(list string) []string {
	lines := []string{""}
	for _, item := range strings.SplitAfter(shorten(list, 4*answerWidth), ", ") {
		if last := &lines[len(lines)-1]; *last == "" || len(*last)+len(item) <= answerWidth {
			*last += item
		} else {
			lines = append(lines, "  "+item)
		}
	}
	for i, line := range lines {
		lines[i] = shorten(strings.TrimRight(line, " "), answerWidth)
	}
	return lines
}

func andMore(n int) string { return fmt.Sprintf("and %s more", prose.Count(n)) }

func nested(value json.RawMessage) bool {
	return len(value) > 0 && (value[0] == '{' || value[0] == '[')
}

// members returns the first few members in their order, and how many more there are.
func members(value json.RawMessage) (first []member, more int) {
	if !nested(value) {
		return nil, 0
	}
	decoder := json.NewDecoder(bytes.NewReader(value))
	_, _ = decoder.Token() // This skips the opening bracket.
	for decoder.More() {
		var m member
		if value[0] == '{' {
			name, _ := decoder.Token() // Decode returns any error.
			m.name = fmt.Sprint(name)
		}
		if decoder.Decode(&m.value) != nil {
			break
		}
		if len(first) < answerItems {
			first = append(first, m)
		} else {
			more++
		}
	}
	return first, more
}

func inline(value json.RawMessage, depth int) string {
	if !nested(value) {
		return scalar(value)
	}
	if depth == answerDepth {
		return "…"
	}
	items, more := members(value)
	var parts []string
	for _, item := range items {
		parts = append(parts, strings.TrimSpace(item.name+" "+inline(item.value, depth+1)))
	}
	if more > 0 {
		parts = append(parts, andMore(more))
	}
	if depth > 0 {
		return "(" + strings.Join(parts, ", ") + ")"
	}
	return strings.Join(parts, ", ")
}

// scalar rounds fractions to seven digits, and leaves whole numbers, which may be ids.
func scalar(value json.RawMessage) string {
	if text := ""; bytes.HasPrefix(value, []byte(`"`)) && json.Unmarshal(value, &text) == nil {
		return strings.ReplaceAll(text, "\t", "  ") // A line of output has tabs between its fields.
	}
	if x, err := strconv.ParseFloat(string(value), 64); err == nil && bytes.ContainsAny(value, ".eE") {
		if size := math.Abs(x); 1e6 <= size && size < 1e15 {
			return strconv.FormatFloat(x, 'f', 0, 64)
		}
		return strconv.FormatFloat(x, 'g', 7, 64)
	}
	return string(value)
}

func shorten(s string, width int) string {
	if letters := []rune(s); len(letters) > width {
		return string(letters[:width-1]) + "…"
	}
	return s
}
