package function

import "strings"

// CallLabel is the usual name of a call's column: "name(argument, argument)".
func CallLabel(name string, args ...string) string {
	return name + "(" + strings.Join(args, ", ") + ")"
}

// Showing returns the Label of a function whose column's name shows the arguments that were left
// out. There is one default for each parameter, and those of the required ones are ignored.
func Showing(defaults ...string) func(name string, args []string) string {
	return func(name string, args []string) string {
		all := append(args[:len(args):len(args)], defaults[min(len(args), len(defaults)):]...)
		return CallLabel(name, all...)
	}
}
