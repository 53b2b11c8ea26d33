package streaming

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/tandem/internal/base/hadoopconf"
	"example.com/tandem/internal/filesys"
)

// unset is a number that the job doesn't give.
const unset = -1

const defaultFSKey = "fs.defaultFS"

var (
	// changesResult matches the settings that Hadoop would obey with another result.
	changesResult = regexp.MustCompile(`^(` + strings.Join([]string{
		`(mapred|mapreduce|stream)\..*([cC]lass|groupfn)`,
		`(mapred|mapreduce\.(map|reduce))\.skip\..*`,
		`mapreduce\.(map|reduce)\.failures\.maxpercent`,
		`mapreduce\.input\.fileinputformat\.(inputdir|input\.dir\..*)`,
		`mapred(uce\.job)?\.working\.dir`,
		`mapreduce\.input\.linerecordreader\..*`,
		`mapreduce\.job\.cache\.(files|archives)|mapred\.cache\.(files|archives)|tmpfiles|tmparchives`,
		`(mapred\.((map|reduce)\.)?child|mapreduce\.(map|reduce))\.env(\..*)?`,
		`stream\.recordreader\..*|stream\..*\.streamprocessor`,
		`textinputformat\.record\.delimiter`,
	}, "|") + `)$`)
	// hadoopKey matches Hadoop's own settings, as against those that a job makes up for its scripts.
	hadoopKey = regexp.MustCompile(`^(mapred|mapreduce|stream|yarn|dfs|fs|io|ipc|hadoop)\.`)

	variable = regexp.MustCompile(`\$\{[^${} ]+\}`)
)

// settings are a job's -D values. Reading one marks it as understood, and a
// malformed one is remembered in err.
type settings struct {
	values map[string]string
	used   map[string]bool
	err    error
}

func (s *settings) set(key, value string) { s.values[hadoopconf.NewName(key)] = value }

// dropEmpty forgets empty values, since Hadoop passes none on to its tasks.
func (s *settings) dropEmpty() (notes []string) {
	for _, key := range slices.Sorted(maps.Keys(s.values)) {
		if s.values[key] == "" {
			delete(s.values, key)
			notes = append(notes, fmt.Sprintf("ignoring %s, as Hadoop does, since it is empty", key))
		}
	}
	return notes
}

// expand replaces ${KEY} in values, as Hadoop does when one is read.
func (s *settings) expand() {
	const depth, longest = 8, 128 << 10
	for range depth {
		before, size := maps.Clone(s.values), 0
		for key, value := range before {
			s.values[key] = variable.ReplaceAllStringFunc(value, func(use string) string {
				name := use[2 : len(use)-1]
				found, ok := before[hadoopconf.NewName(name)]
				if !ok || name == key {
					return use
				}
				size += len(found)
				if size > longest {
					return ""
				}
				return found
			})
		}
		if size > longest {
			s.refuse(errors.New("the ${…} in the settings expand to more than 128 KiB"))
			return
		}
	}
}

func (s *settings) refuse(err error) { s.err = errors.Join(s.err, err) }

func (s *settings) text(key, otherwise string) string {
	s.used[key] = true
	if value, found := s.values[key]; found {
		return value
	}
	return otherwise
}

func (s *settings) number(key string, least int) int {
	text := strings.TrimSpace(s.text(key, ""))
	if text == "" {
		return unset
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < least {
		s.refuse(fmt.Errorf("%s is %q, and must be a whole number from %d", key, text, least))
		return unset
	}
	return n
}

func (s *settings) flag(key string, otherwise bool) bool {
	text := strings.ToLower(strings.TrimSpace(s.text(key, strconv.FormatBool(otherwise))))
	if text != "true" && text != "false" {
		s.refuse(fmt.Errorf("%s is %q, and must be true or false", key, text))
	}
	return text == "true"
}

// forFiles returns the settings that the file systems heed, or nil.
func (s *settings) forFiles() (found map[string]string) {
	for key := range s.values {
		if filesys.IsSetting(key) {
			if found == nil {
				found = map[string]string{}
			}
			found[key] = s.text(key, "")
		}
	}
	return found
}

// checkUnread refuses or notes each of Hadoop's settings that hasn't been read.
func (s *settings) checkUnread() (notes []string) {
	for _, key := range slices.Sorted(maps.Keys(s.values)) {
		value := strings.TrimSpace(s.values[key])
		off := value == "" || value == "0" || strings.EqualFold(value, "false")
		switch {
		case s.used[key]:
		case changesResult.MatchString(key) && (!off || strings.HasPrefix(key, "textinputformat.")):
			s.refuse(fmt.Errorf("the setting %s is not supported, and would change the result", key))
		case hadoopKey.MatchString(key):
			notes = append(notes, fmt.Sprintf("ignoring %s, which only tunes Hadoop", key))
		}
	}
	return notes
}

// choose returns what a Java class stands for, given by its full or its simple name.
// The first of the choices is the default.
func (s *settings) choose(option, class string, choices ...string) string {
	class = strings.TrimSpace(cmp.Or(class, choices[0]))
	name := class
	if strings.HasPrefix(class, "org.apache.hadoop.") {
		name = class[strings.LastIndexByte(class, '.')+1:]
	}
	if !slices.Contains(choices, name) {
		s.refuse(fmt.Errorf("%s %s is not supported: tandem runs no Java, and has only Hadoop's %s", option, class, strings.Join(choices, ", ")))
	}
	return name
}

// environment returns settings as variables, under their old names too.
func environment(values map[string]string) []string {
	var variables []string
	add := func(key, value string) {
		variables = append(variables, strings.Map(func(r rune) rune {
			if '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
				return r
			}
			return '_'
		}, key)+"="+value)
	}
	for key, value := range values {
		add(key, value)
	}
	for old, key := range hadoopconf.Deprecated() {
		if value, found := values[key]; found {
			add(old, value)
		}
	}
	slices.Sort(variables)
	return variables
}
