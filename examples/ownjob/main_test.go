package main

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"testing"

	"example.com/tandem/compare"
	"example.com/tandem/tandemtest"
)

func TestMain(m *testing.M) { tandemtest.Main(m) }

func TestNorrisReachesNISTsCertifiedValues(t *testing.T) {
	data := os.Getenv("TANDEM_TESTDATA")
	if data == "" {
		t.Skip("TANDEM_TESTDATA doesn't name the folder of public test files, and this test reads norris.csv")
	}
	report, err := fitLine.Compare(t.Context(), tandemtest.App(t), filepath.Join(data, "norris.csv"), compare.Options{Arms: []string{"all"}, Rounds: 5})
	if err != nil {
		t.Fatal(err)
	}
	for _, arm := range report.Arms {
		var got line
		err := json.Unmarshal(arm.Answer, &got)
		if err != nil || math.Abs(got.Intercept - -0.262323073774029) > 1e-13 || math.Abs(got.Slope-1.00211681802045) > 1e-14 {
			t.Errorf("%s: %s, %v", arm.Name, arm.Answer, err)
		}
	}
}
