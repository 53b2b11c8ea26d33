package session

import (
	"maps"
	"slices"
	"time"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/resolve"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
)

func (s *Session) currentSettings() settings {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.settings
}

// Set changes a setting, as the statement does.
func (s *Session) Set(name, value string) error {
	if err := s.harness.Setting(name); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	changed, err := s.settings.with(name, value)
	if err == nil {
		s.settings = changed
	}
	return err
}

// Unset gives a setting its default.
func (s *Session) Unset(name string) error {
	if name == "" {
		return nil
	}
	return s.reset(name)
}

// Setting returns a setting's value, or its default if it has one, as a client of Spark expects it.
func (s *Session) Setting(name string) (value string, found bool) {
	value, found = s.currentSettings().lookUp(name)
	if number, has := forAutomatic[name]; has && value == automatic {
		return number, true
	}
	return value, found
}

// Name returns what PySpark's appName has set, or "".
func (s *Session) Name() string { return s.currentSettings().given["spark.app.name"] }

// Settings returns those that have been given a value, and the engine, which the session was given at its start.
func (s *Session) Settings() map[string]string {
	current := s.currentSettings()
	given := maps.Clone(current.given)
	given[EngineSetting] = current.value(EngineSetting)
	return given
}

func (a *analysis) set(s *syntax.Set) (*Result, error) {
	if s.Value != nil {
		if err := a.Set(s.Key, *s.Value); err != nil {
			return nil, err
		}
	}
	current, names := a.currentSettings(), []string{s.Key}
	if s.Key == "" {
		names = slices.Sorted(maps.Keys(current.given))
	}
	list := newListing("key", "value")
	for _, name := range names {
		list.add(name, current.value(name))
	}
	return list.result(), nil
}

func (s *Session) reset(name string) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	kept := s.initial
	kept.database = s.settings.database
	for other, value := range s.settings.given {
		if name != "" && other != name && err == nil {
			kept, err = kept.with(other, value)
		}
	}
	s.settings = kept
	return err
}

func (a *analysis) setTimeZone(zone syntax.Expr) (*Result, error) {
	name := localZone()
	if zone != nil {
		given, err := resolve.Constant(zone, a.env)
		if err != nil {
			return nil, err
		}
		if name, err = zoneName(given.Value); err != nil {
			return nil, sqlerr.At(zone.Place(), err)
		}
	}
	return a.set(&syntax.Set{Key: timeZone, Value: &name})
}

func zoneName(v *columns.Vector) (string, error) {
	if v.Type.Kind == columns.String && !v.IsNull(0) {
		return v.Text(0), nil
	}
	if v.Type.Kind == columns.DayTime && !v.IsNull(0) {
		micros := columns.Values[int64](v)[0]
		if offset := time.Duration(micros) * time.Microsecond; offset.Abs() <= 18*time.Hour && offset%time.Second == 0 {
			format := "Z07:00"
			if offset%time.Minute != 0 {
				format += ":00"
			}
			return time.Time{}.In(time.FixedZone("", int(offset.Seconds()))).Format(format), nil
		}
	}
	return "", sqlerr.New("INVALID_INTERVAL_FORMAT.TIMEZONE_INTERVAL_OUT_OF_RANGE", "a time zone is a name, or whole seconds within 18 hours of UTC")
}
