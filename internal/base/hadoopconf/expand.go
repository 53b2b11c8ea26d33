package hadoopconf

import (
	"os"
	"os/user"
	"regexp"
	"strings"
)

// maxSubstitutions is Hadoop's limit for one value.
const maxSubstitutions = 20

// variable matches the innermost of nested variables.
var variable = regexp.MustCompile(`\$\{[^${} ]+\}`)

// Expand returns value with ${KEY}, ${env.NAME}, ${env.NAME:-DEFAULT} and
// ${env.NAME-DEFAULT} replaced. Like Hadoop, it stops at the first that has no value.
func Expand(value string, properties map[string]string) string {
	for range maxSubstitutions {
		at := variable.FindStringIndex(value)
		if at == nil {
			break
		}
		found, ok := lookUp(value[at[0]+len("${"):at[1]-len("}")], properties)
		if !ok {
			break
		}
		value = value[:at[0]] + found + value[at[1]:]
	}
	return value
}

func lookUp(name string, properties map[string]string) (string, bool) {
	if env, ok := strings.CutPrefix(name, "env."); ok {
		env, otherwise, hasDefault := strings.Cut(env, "-")
		env, alsoIfEmpty := strings.CutSuffix(env, ":")
		value, set := os.LookupEnv(env)
		if hasDefault && (!set || alsoIfEmpty && value == "") {
			return otherwise, true
		}
		return value, set
	}
	// Of Java's system properties, these two mean the same outside Java.
	if name == "user.name" || name == "user.home" {
		if current, err := user.Current(); err == nil {
			return map[string]string{"user.name": current.Username, "user.home": current.HomeDir}[name], true
		}
	}
	value, ok := properties[name]
	return value, ok
}
