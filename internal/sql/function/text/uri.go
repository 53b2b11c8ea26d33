package text

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A uri has the parts that Java finds, by RFC 2396. Package net/url is more lenient, and unescapes them.
type uri struct{ scheme, authority, user, host, path, query, file, fragment uriPart }

// A uriPart may be empty and still be present.
type uriPart struct {
	text    string
	present bool
}

func (u *uri) part(name string) uriPart {
	switch name {
	case "PROTOCOL":
		return u.scheme
	case "AUTHORITY":
		return u.authority
	case "USERINFO":
		return u.user
	case "HOST":
		return u.host
	case "PATH":
		return u.path
	case "QUERY":
		return u.query
	case "FILE":
		return u.file
	case "REF":
		return u.fragment
	}
	return uriPart{}
}

// The punctuation that each part may have.
const (
	userMarks      = "-_.!~*'();:&=+$,"
	authorityMarks = userMarks + "@"
	pathMarks      = authorityMarks + "/"
	anyMarks       = pathMarks + "?[]"
)

// madeOf reports whether s has only letters, digits and marks of ASCII.
func madeOf(s, marks string) bool {
	return !slices.ContainsFunc(bytesOf(s), func(b byte) bool { return !isAlphanumeric(b) && strings.IndexByte(marks, b) < 0 })
}

// escapedOf is madeOf, but also allows escapes and the visible characters beyond ASCII.
func escapedOf(s, marks string) bool {
	for i, r := range s {
		var ok bool
		switch {
		case r == '%':
			_, ok = escaped(s[i:])
		case r < utf8.RuneSelf:
			ok = madeOf(s[i:i+1], marks)
		default:
			ok = !unicode.IsControl(r) && !unicode.Is(unicode.Z, r)
		}
		if !ok {
			return false
		}
	}
	return true
}

func (u *uri) parse(s string) bool {
	s, u.fragment.text, u.fragment.present = strings.Cut(s, "#")
	if !escapedOf(u.fragment.text, anyMarks) {
		return false
	}
	if i := strings.IndexAny(s, ":/?"); i >= 0 && s[i] == ':' {
		if !isLetter(s[0]) || !madeOf(s[:i], "+-.") {
			return false
		}
		u.scheme, s = uriPart{s[:i], true}, s[i+1:]
		if !strings.HasPrefix(s, "/") {
			return s != "" && escapedOf(s, anyMarks)
		}
	}
	if rest, found := strings.CutPrefix(s, "//"); found {
		end := strings.IndexAny(rest, "/?")
		if end < 0 {
			end = len(rest)
		}
		if rest == "" && !u.fragment.present || !u.parseAuthority(rest[:end]) {
			return false
		}
		s = rest[end:]
	}
	u.file, u.path.present = uriPart{s, true}, true
	u.path.text, u.query.text, u.query.present = strings.Cut(s, "?")
	return escapedOf(u.path.text, pathMarks) && escapedOf(u.query.text, anyMarks)
}

// parseAuthority leaves out the user and the host if they aren't those of a server.
func (u *uri) parseAuthority(s string) bool {
	u.authority = uriPart{s, s != ""}
	user, server, hasUser := strings.Cut(s, "@")
	if !hasUser {
		user, server = "", s
	}
	host, port := server, ""
	if i := strings.LastIndexByte(server, ':'); i > strings.LastIndexByte(server, ']') {
		host, port = server[:i], server[i+1:]
	}
	if escapedOf(user, userMarks) && isHost(host) && isPort(port) {
		u.user, u.host = uriPart{user, hasUser}, uriPart{host, true}
		return true
	}
	return escapedOf(s, authorityMarks)
}

func isPort(s string) bool {
	if s == "" {
		return true
	}
	_, err := strconv.ParseUint(s, 10, 31)
	return err == nil
}

func isHost(s string) bool {
	if strings.HasPrefix(s, "[") && strings.HasSuffix(s, "]") {
		address, err := netip.ParseAddr(s[1 : len(s)-1])
		return err == nil && address.Is6()
	}
	labels, numbers, last := 0, 0, ""
	for last = range strings.SplitSeq(strings.TrimSuffix(s, "."), ".") {
		if last == "" || !madeOf(last, "-") || strings.Trim(last, "-") != last {
			return false
		}
		if labels++; isDigit(last[0]) {
			if _, err := strconv.ParseUint(last, 10, 8); err == nil {
				numbers++
			}
		}
	}
	return labels == 1 || isLetter(last[0]) || labels == 4 && numbers == 4 && !strings.HasSuffix(s, ".")
}
