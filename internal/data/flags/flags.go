// Package flags gives a program's tasks the values of its command-line flags, as the
// standard flag package holds them.
package flags

import (
	"flag"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"

	"example.com/tandem/internal/data/codec"
)

type snapshot struct {
	Settings  []setting
	Arguments []string // those after the flags
}

// A setting is what to pass to a flag's Set, in order.
type setting struct {
	Name   string
	Values []string
}

// shared are the flags that a process which runs tasks has too.
var shared []*flag.Flag

// Share notes the flags that are defined at the point in main where such a process stops.
var Share = sync.OnceFunc(func() {
	flag.VisitAll(func(f *flag.Flag) {
		if !strings.HasPrefix(f.Name, "test.") { // These are go test's own.
			shared = append(shared, f)
		}
	})
})

// Capture returns the shared flags' values now and flag.Args, or nil if there are none.
func Capture() []byte {
	if len(shared) == 0 && flag.NArg() == 0 {
		return nil
	}
	typed := commandLine()
	settings := make([]setting, len(shared))
	for i, f := range shared {
		settings[i] = setting{f.Name, typed[f.Name]}
		if value := f.Value.String(); isPlain(f) || typed[f.Name] == nil && value != f.DefValue {
			settings[i].Values = []string{value}
		}
	}
	encoded, _ := codec.Marshal(snapshot{settings, flag.Args()}) // Strings can't fail.
	return encoded
}

// isPlain reports whether a flag's Set takes what its String gives. That isn't known of
// flag.Func or a program's own type, which may gather a list.
func isPlain(f *flag.Flag) bool {
	_, holdsValue := f.Value.(flag.Getter)
	return holdsValue && reflect.Indirect(reflect.ValueOf(f.Value)).Type().PkgPath() == "flag"
}

// commandLine returns each flag's arguments as they were typed.
func commandLine() map[string][]string {
	typed := map[string][]string{}
	if !flag.Parsed() {
		return typed
	}
	recorder := flag.NewFlagSet("", flag.ContinueOnError)
	recorder.SetOutput(io.Discard)
	flag.VisitAll(func(f *flag.Flag) {
		define := recorder.Func
		if b, ok := f.Value.(interface{ IsBoolFlag() bool }); ok && b.IsBoolFlag() {
			define = recorder.BoolFunc
		}
		define(f.Name, "", func(value string) error {
			typed[f.Name] = append(typed[f.Name], value)
			return nil
		})
	})
	_ = recorder.Parse(os.Args[1:]) // The program's own parse has reported any error.
	// If the program has fewer arguments left over, it has parsed on past a subcommand.
	for recorder.NArg() > flag.NArg() {
		_ = recorder.Parse(recorder.Args()[1:])
	}
	return typed
}

// applied is what this process's flags were last set from.
var applied = struct {
	sync.Mutex
	values map[string][]string
}{values: map[string][]string{}}

// Apply sets this process's flags from Capture's result. It writes only those that have
// changed, since other tasks are reading them.
func Apply(captured []byte) error {
	driver, err := codec.Unmarshal[snapshot](captured)
	if err != nil {
		return err
	}
	applied.Lock()
	defer applied.Unlock()
	for _, s := range driver.Settings {
		f := flag.Lookup(s.Name)
		if f == nil {
			continue
		}
		if isPlain(f) {
			applied.values[s.Name] = []string{f.Value.String()}
		}
		if slices.Equal(applied.values[s.Name], s.Values) {
			continue
		}
		for _, value := range s.Values {
			if err := flag.Set(s.Name, value); err != nil {
				return fmt.Errorf("the flag -%s can't be set where tasks run: %w; "+
					"if only the driver needs it, define it inside the function that tandem.Main calls", s.Name, err)
			}
		}
		applied.values[s.Name] = s.Values
	}
	if slices.Equal(flag.Args(), driver.Arguments) {
		return nil
	}
	return flag.CommandLine.Parse(append([]string{"--"}, driver.Arguments...))
}
