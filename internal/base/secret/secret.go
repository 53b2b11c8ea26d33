// Package secret takes credentials out of text that a user wrote, before others can read it.
package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The parts of the patterns. A quote may be escaped, as it is in SQL within a Python string.
const (
	// A URL's password may have a slash, but one that starts as a port and a path do is taken for those.
	user = `(?:[^\s'"/]+|[^\s'"/:]*:(?:/|\d*[^\s'"/\d])[^\s'"]*)`
	// The name of a credential. A program that splits text has tokens and a tokenizer, which are none.
	name = `[\w.-]*(?:(?:secret|passw|pwd|credential|authorization|signature|token[\d_.-]|` +
		`(?:access|account|api|private|encryption|sas)[._-]?key|fs\.[\w.-]*key)[\w.-]*|token\b)`
	quote  = "\\\\?['\"`]"
	quoted = `[rbfx]?(?:"""(?s:.*?)(?:"""|$)|'''(?s:.*?)(?:'''|$)|\\'[^']*'?|\\"[^"]*"?|` +
		`(?:'(?:[^'\\]|\\.)*'?)+|(?:"(?:[^"\\]|\\.)*"?)+)`
	// That name as a variable, a key or a column: password, col("password") or password#3.
	named   = name + `(?:#\d+)?(?:` + quote + `[\])]?)?`
	compare = `\s*(?:[!<>]?=+>?|<>)\s*`
	cipher  = `aes_(?:en|de)crypt\s*\(`
)

// A rule keeps what is on either side of a credential, and puts a mask in its place.
type rule struct {
	pattern *regexp.Regexp
	mask    string
}

func hide(before, hidden, after, mask string) rule {
	return rule{regexp.MustCompile(`(?i)(` + before + `)(?:` + hidden + `)(` + after + `)`), "${1}" + mask + "${2}"}
}

// anywhere has the rules for any text.
var anywhere = sync.OnceValue(func() []rule {
	return []rule{
		hide(`\w://`, user, `[@…]`, "***"), // Text that was cut short may lack the @.
		hide(`[?&](?:sig|key|auth)=`, `[^\s'"&]+`, ``, "***"),
		hide(`\bbearer\s+`, `[\w.~+/=-]{16,}`, ``, "***"),
		hide(`\bauth\s*=\s*\w*\(`, `(?:`+quoted+`|[^)'"])+`, ``, "***"),
		hide(`\bset\s+`+"`?"+name+"`?"+`\s*=\s*`, quoted+`|[^;\n'"]+`, ``, "***"),
		hide(`(?:option|config|[gs]et\w*)\(\s*`+quote+name+quote+`\s*,\s*(?:\w+\s*=\s*)?`, quoted, ``, "'***'"),
		hide(named+compare+`(?:[\w.]*lit\()?|`+name+quote+`\s*:\s*`, quoted, ``, "'***'"),
		hide(name+`=`, `[^\s'"&;,)\\=][^\s'"&;,)\\]*`, ``, "***"),
		hide(`--`+name+`\s+`, quoted+`|[^\s'"&;,)\\]+`, ``, "***"),
	}
})

// inCode has those that would spoil a sentence such as "unexpected token 'x'".
var inCode = sync.OnceValue(func() []rule {
	return []rule{
		hide(`properties\s*\(`, `(?:`+quoted+`|[^)'"])+`, ``, "***"), // A table's may have any names.
		hide(named+`(?:\s*:\s*|\s+(?:not\s+)?(?:[ir]?like\s+)?)`, quoted, ``, "'***'"),
		hide(named+`(?:\s+(?:not\s+)?in\s*\(|\.isin\(\[?)\s*`, quoted+`(?:\s*,\s*`+quoted+`)*`, ``, "'***'"),
		hide(`[\s(\["]`, `'[^']*'`, `(?:`+compare+`|\s+as\s+)`+name, "'***'"),
		hide(cipher, `.*`, `, (?:GCM|CBC|ECB), `, "***"), // A column that is named for the call has its key, unquoted.
	}
})

// hasClue looks for a part of all that the rules match. They are slow, and most text is spared them.
func hasClue(text string) bool {
	lower := strings.ToLower(text)
	has := func(clues ...string) bool {
		return slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(lower, clue) })
	}
	hasName := has("secret", "passw", "pwd", "token", "credential", "authorization", "signature", "fs.") ||
		has("key") && has("access", "account", "api", "private", "encryption", "sas")
	return hasName && has("'", `"`, "=", "--") || has("://", "sig=", "key=", "auth=", "auth =", "properties", "bearer", "aes_")
}

// Conceal returns SQL, a line of a plan or some of a program with *** for each credential: the user
// and password of a URL, the value of a name such as password or fs.s3a.secret.key, a table's
// properties and a cipher's arguments. It goes by names, so it may hide a harmless value too.
func Conceal(code string) string {
	if !hasClue(code) {
		return code
	}
	return hideCipherArguments(apply(inCode(), apply(anywhere(), code)))
}

// ConcealMessage is [Conceal] for an error's message, which mixes sentences with lines of code.
func ConcealMessage(message string) string {
	var concealed strings.Builder
	for line := range strings.Lines(message) {
		// Line by line, a stray quote can't hide the rest of a traceback.
		text, ends := strings.CutSuffix(line, "\n")
		if hasClue(text) {
			text = apply(anywhere(), text)
		}
		concealed.WriteString(text)
		if ends {
			concealed.WriteByte('\n')
		}
	}
	return concealed.String()
}

func apply(rules []rule, text string) string {
	for _, r := range rules {
		text = r.pattern.ReplaceAllString(text, r.mask)
	}
	return text
}

var (
	cipherCall  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + cipher) })
	parentheses = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[()]|` + quoted) }) // and quotes, whose own don't count
)

// hideCipherArguments is no rule, since no pattern can count parentheses.
func hideCipherArguments(code string) string {
	var kept strings.Builder
	for {
		call := cipherCall().FindStringIndex(code)
		if call == nil {
			return kept.String() + code
		}
		kept.WriteString(code[:call[1]] + "***")
		code = afterArguments(code[call[1]:])
	}
}

// afterArguments returns the rest of the code, from the parenthesis that ends a call.
func afterArguments(code string) string {
	depth := 1
	for _, at := range parentheses().FindAllStringIndex(code, -1) {
		switch code[at[0]] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return code[at[0]:]
			}
		}
	}
	return ""
}
