package function

import "strings"

// Showing returns the Label of a function whose column's name shows the arguments that were left
// out. There is one default for each parameter, and those of the required ones are ignored.
func Showing(defaults ...string) func(name string, args []string) string {
	return func(name string, args []string) string {
		all := append(args[:len(args):len(args)], defaults[min(len(args), len(defaults)):]...)
		return name + "(" + strings.Join(all, ", ") + ")"
	}
}
