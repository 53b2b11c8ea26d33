package streaming

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A command is a script, and the form of the lines that it reads and prints.
type command struct {
	Role  string
	Words []string

	InSeparator, OutSeparator string
	KeyFields                 int
	KeyOnlyIn, KeyOnlyOut     bool
}

// javaClass matches a name such as org.example.WordCount, and not mapper.py or Count.R.
var javaClass = regexp.MustCompile(`^([a-z][a-z0-9_]*\.){2,}[A-Z][\w$]+$`)

func (o *options) command(role, side string) command {
	set := &o.settings
	c := command{
		Role:         role,
		InSeparator:  set.text("stream."+side+".input.field.separator", "\t"),
		OutSeparator: set.text("stream."+side+".output.field.separator", "\t"),
		KeyFields:    max(set.number("stream.num."+side+".output.key.fields", 0), 1),
		KeyOnlyIn:    o.keyOnly("stream." + side + ".input"),
		KeyOnlyOut:   o.keyOnly("stream." + side + ".output"),
	}
	line := o.first(role)
	if javaClass.MatchString(line) {
		set.choose("-"+role, line, map[string]string{"map": "IdentityMapper", "reduce": "IdentityReducer"}[side])
		return c
	}
	c.Words = splitCommand(line)
	if line != "" && c.Words == nil {
		set.refuse(fmt.Errorf("-%s %q names no program", role, line))
	} else if line != "" {
		c.Words[0] = o.shippedName(c.Words[0])
	}
	return c
}

func (o *options) keyOnly(key string) bool {
	name, value := key, o.settings.text(key, "text")
	if io := o.first("io"); io != "" {
		name, value = "-io", io
	}
	value = strings.ToLower(value)
	if !slices.Contains([]string{"text", "keyonlytext"}, value) && o.settings.err == nil {
		o.settings.refuse(fmt.Errorf("%s %s is not supported: scripts read and print text or keyonlytext", name, value))
	}
	return value == "keyonlytext"
}

// splitCommand finds a command's words as Hadoop does, with no shell: quotes group,
// and also end a word.
func splitCommand(line string) (words []string) {
	for line != "" {
		word, rest := line, ""
		if quote := line[:1]; quote == `"` || quote == "'" {
			word, rest, _ = strings.Cut(line[1:], quote)
		} else if end := strings.IndexAny(line, ` "'`); end >= 0 {
			word, rest = line[:end], strings.TrimPrefix(line[end:], " ")
		}
		line = rest
		if word != "" {
			words = append(words, word)
		}
	}
	return words
}

// shippedName returns the name by which a task knows a program that -file sends.
func (o *options) shippedName(program string) string {
	wanted, _ := filepath.Abs(program)
	for _, file := range o.values["file"] {
		if sent, _ := filepath.Abs(file); sent == wanted {
			return filepath.Base(program)
		}
	}
	return program
}

// cut divides a line that a script has printed.
func (c *command) cut(line string) (key, value string) {
	end := 0
	for range c.KeyFields {
		i := strings.Index(line[end:], c.OutSeparator)
		if i < 0 || c.KeyOnlyOut {
			return line, ""
		}
		end += i + len(c.OutSeparator)
	}
	return line[:end-len(c.OutSeparator)], line[end:]
}
