package gen

import "math/rand/v2"

// text makes ten words a line, from 500,000 that follow Zipf's law.
func text(random *rand.Rand, _ int64) source {
	const vocabulary, perLine = 500_000, 10
	ranks := rand.NewZipf(random, 1.01, 1, vocabulary-1)
	return func(line []byte) []byte {
		for range perLine {
			line = append(appendWord(line, ranks.Uint64()), ' ')
		}
		return line[:len(line)-1]
	}
}

// appendWord spells a rank in syllables, so common words are short and no two alike.
func appendWord(line []byte, rank uint64) []byte {
	const consonants, vowels = "bcdfghjklmnprstvwxyz", "aeiou"
	const syllables = uint64(len(consonants) * len(vowels))
	for n := rank + 1; n > 0; n = (n - 1) / syllables {
		syllable := int((n - 1) % syllables)
		line = append(line, consonants[syllable%len(consonants)], vowels[syllable/len(consonants)])
	}
	return line
}

// lines makes 100 random bytes a line, its end included.
func lines(random *rand.Rand, _ int64) source {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	return func(line []byte) []byte {
		for range 11 {
			bits := random.Uint64()
			for range 9 {
				line, bits = append(line, alphabet[bits%64]), bits/64
			}
		}
		return line
	}
}
