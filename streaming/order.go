package streaming

import (
	"encoding/binary"
	"strings"

	"example.com/tandem/internal/data/codec"
)

// appendSortKey appends a form of key whose bytes sort as Hadoop's
// KeyFieldBasedComparator sorts keys. Where that finds a tie, the whole key decides.
func (k *keyFields) appendSortKey(dst []byte, key string) []byte {
	start := len(dst)
	for _, r := range k.Ranges {
		from := len(dst)
		part, found := k.pick(key, r)
		switch {
		case !found:
			dst = append(dst, 0)
		case r.Numeric:
			dst = appendNumber(dst, part)
		default:
			dst = append(append(append(dst, 1), strings.ReplaceAll(part, "\x00", "\x00\xff")...), 0, 0)
		}
		if r.Reverse {
			invert(dst[from:])
		}
	}
	return binary.BigEndian.AppendUint32(append(dst, key...), uint32(len(dst)-start))
}

// originalKey returns the key that appendSortKey was given.
func originalKey(sortKey string) string {
	end := len(sortKey) - 4
	return sortKey[binary.BigEndian.Uint32([]byte(sortKey[end:])):end]
}

// appendNumber reads a minus, digits, a point and digits, as far as they go.
func appendNumber(dst []byte, text string) []byte {
	const negative, zero, positive = 1, 2, 3
	text, minus := strings.CutPrefix(text, "-")
	whole, fraction := leadingDigits(text), ""
	if rest, found := strings.CutPrefix(text[len(whole):], "."); found {
		fraction = strings.TrimRight(leadingDigits(rest), "0")
	}
	whole = strings.TrimLeft(whole, "0")
	if whole == "" && fraction == "" {
		return append(dst, zero)
	}
	sign := len(dst)
	dst = binary.BigEndian.AppendUint32(append(dst, positive), uint32(len(whole)))
	dst = append(append(append(dst, whole...), fraction...), 0)
	if minus {
		dst[sign] = negative
		invert(dst[sign+1:])
	}
	return dst
}

func leadingDigits(text string) string {
	n := 0
	for n < len(text) && '0' <= text[n] && text[n] <= '9' {
		n++
	}
	return text[:n]
}

func invert(data []byte) {
	for i := range data {
		data[i] = ^data[i]
	}
}

// withSortKeys returns an emitter that gives keys the form by which they are sorted.
func (a *attempt) withSortKeys(emit emitter) emitter {
	if a.Order.Ranges == nil {
		return emit
	}
	var arena codec.Arena
	var sortKey []byte
	return func(key, value string) {
		sortKey = a.Order.appendSortKey(sortKey[:0], key)
		emit(arena.String(sortKey), value)
	}
}

func (a *attempt) plainKey(key string) string {
	if a.Order.Ranges == nil {
		return key
	}
	return originalKey(key)
}
