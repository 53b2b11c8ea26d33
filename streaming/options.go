package streaming

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/tandem/internal/base/hadoopconf"
)

// options are the command line, sorted by name but not yet understood.
type options struct {
	values   map[string][]string // a switch has one empty value
	settings settings
}

// How many words follow an option.
const (
	none = iota
	one
	many
)

var arity = map[string]int{
	"D": one, "conf": one, "fs": one, "jt": one, "files": one, "archives": one, "libjars": one, "tokenCacheFile": one,

	"input": many, "output": one, "mapper": one, "combiner": one, "reducer": one, "numReduceTasks": one,
	"file": many, "cacheFile": many, "cacheArchive": many, "cmdenv": one, "jobconf": one, "dfs": one,
	"partitioner": one, "inputformat": one, "outputformat": one, "inputreader": one, "io": one,
	"additionalconfspec": one, "mapdebug": one, "reducedebug": one,
	"lazyOutput": none, "background": none, "verbose": none, "debug": none,
}

// ignoredOptions can't change a result. A class from -libjars is refused where it is named.
var ignoredOptions = []string{"jt", "libjars", "tokenCacheFile", "mapdebug", "reducedebug", "background", "verbose", "debug"}

func readOptions(args []string) (*options, error) {
	o := &options{values: map[string][]string{}, settings: settings{values: map[string]string{}, used: map[string]bool{}}}
	if i := slices.IndexFunc(args, func(arg string) bool { return strings.ContainsRune(arg, 0) }); i >= 0 {
		return nil, fmt.Errorf("the argument %q holds a zero byte", args[i])
	}
	for len(args) > 0 {
		arg, rest := args[0], args[1:]
		name := strings.TrimLeft(arg, "-")
		if strings.HasPrefix(arg, "-D") && len(arg) > 2 {
			name, rest = "D", slices.Concat([]string{arg[2:]}, rest)
		}
		takes, known := arity[name]
		switch {
		case name == arg:
			return nil, fmt.Errorf("%q follows no option: quote a command that has spaces in it", arg)
		case !known:
			return nil, fmt.Errorf("%s is not an option of Hadoop Streaming", arg)
		case takes == none:
			o.values[name], args = []string{""}, rest
			continue
		case len(rest) == 0 || rest[0] == "" || isOption(rest[0]):
			return nil, fmt.Errorf("%s needs a value", arg)
		}
		n := 1
		for takes == many && n < len(rest) && !strings.HasPrefix(rest[n], "-") {
			n++
		}
		for _, value := range rest[:n] {
			o.values[name] = append(o.values[name], unquote(value))
		}
		args = rest[n:]
	}
	return o, o.gatherSettings()
}

// unquote drops double quotes that enclose a whole value, as Hadoop's parser does.
func unquote(value string) string {
	if len(value) > 2 && value[0] == '"' && strings.IndexByte(value[1:], '"') == len(value)-2 {
		return value[1 : len(value)-1]
	}
	return value
}

func isOption(word string) bool {
	_, known := arity[strings.TrimLeft(word, "-")]
	return known && word[0] == '-'
}

// first returns an option's value, or "". As in Hadoop, the first of several counts.
func (o *options) first(name string) string {
	if values := o.values[name]; len(values) > 0 {
		return values[0]
	}
	return ""
}

func (o *options) all(names ...string) (values []string) {
	for _, name := range names {
		values = append(values, o.values[name]...)
	}
	return values
}

// gatherSettings takes settings from each source in turn, so that a later one wins.
func (o *options) gatherSettings() error {
	properties, err := hadoopconf.Read(o.all("conf", "additionalconfspec")...)
	if err != nil {
		return fmt.Errorf("-conf: %w", err)
	}
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		o.settings.set(key, properties[key])
	}
	for _, fs := range o.all("fs", "dfs") {
		o.settings.set(defaultFSKey, fs)
	}
	for _, setting := range o.all("D", "jobconf") {
		key, value, found := strings.Cut(setting, "=")
		if !found || strings.TrimSpace(key) == "" {
			return fmt.Errorf("-D %s: a setting is written KEY=VALUE", setting)
		}
		o.settings.set(key, value)
	}
	return nil
}
