package sqlerr

import (
	"errors"
	"testing"
)

func TestAnErrorPointsAtItsPlace(t *testing.T) {
	err := At(Place{"SELECT é,\r\n  rian FROM t\r\n", 14, 18}, New("UNRESOLVED_COLUMN", "no such column"))
	err = At(Place{"outer", 0, 5}, err)
	want := "[UNRESOLVED_COLUMN] no such column (line 2, column 3)\n    rian FROM t\n    ^^^^"
	if err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
	if class := Class(errors.New("task 3 failed: " + err.Error())); class != "UNRESOLVED_COLUMN" {
		t.Errorf("the class of its text is %q", class)
	}
}

func TestNearestSuggestsOnlyANearName(t *testing.T) {
	candidates := []string{"district", "rain_mm", "year", "b"}
	for typed, want := range map[string]string{"distirct": "district", "RIAN": "rain_mm", "yeer": "year", "tonnes": "", "a": ""} {
		if want != "" {
			want = "; did you mean `" + want + "`?"
		}
		if got := Nearest(typed, candidates); got != want {
			t.Errorf("%s: got %q", typed, got)
		}
	}
}
