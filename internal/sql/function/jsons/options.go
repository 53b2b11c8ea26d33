package jsons

import (
	"slices"
	"strings"

	"example.com/tandem/internal/data/columns"
	"example.com/tandem/internal/sql/function"
	"example.com/tandem/internal/sql/plan"
	"example.com/tandem/internal/sql/scalartext"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/types"
)

// options are those of one call.
type options struct {
	formats            scalartext.Formats
	mode               string
	corruptColumn      string
	keepNulls          bool
	primitivesAsString bool
}

// fixedOptions may be given only the values that they have by default.
var fixedOptions = map[string]string{
	"allowsinglequotes": "true", "allownonnumericnumbers": "true", "allowcomments": "false", "allowunquotedfieldnames": "false",
	"allownumericleadingzeros": "false", "allowbackslashescapinganycharacter": "false", "allowunquotedcontrolchars": "false",
	"prefersdecimal": "false", "dropfieldifallnull": "false", "infertimestamp": "false", "pretty": "false", "locale": "en-us",
}

// bindOptions returns a call's arguments. A map of options may follow the parameters, and becomes a literal.
func bindOptions(c function.Call, params ...function.Param) ([]*plan.Expr, options, error) {
	args, err := c.Bind(append(params, function.Any.Optional())...)
	if err != nil {
		return nil, options{}, err
	}
	if place := len(params); place < len(args) {
		given, err := c.Fold(args[place])
		if err != nil {
			return nil, options{}, err
		}
		if given == nil || given.Type.Kind != columns.Map || given.IsNull(0) {
			return nil, options{}, sqlerr.New("INVALID_OPTIONS.NON_MAP_FUNCTION", "the options of %s must be a constant map", c.Name)
		}
		if !given.Type.Equal(columns.MapOf(types.String, types.String, true)) {
			return nil, options{}, sqlerr.New("INVALID_OPTIONS.NON_STRING_TYPE", "the options of %s must be strings, and are %s", c.Name, types.Name(given.Type))
		}
		args[place] = plan.Constant(given)
	}
	o, err := optionsOf(args[len(params):], c.Zone)
	return args, o, err
}

// optionsOf reads the literal that bindOptions made, if there is one.
func optionsOf(literal []*plan.Expr, zone string) (options, error) {
	o := options{formats: scalartext.Formats{Zone: zone}, mode: "PERMISSIVE", corruptColumn: "_corrupt_record"}
	for _, e := range literal {
		names, values := e.Value.Children[0].Children[0], e.Value.Children[0].Children[1]
		for i := int(e.Value.Offsets[0]); i < int(e.Value.Offsets[1]); i++ {
			if values.IsNull(i) || !o.set(strings.ToLower(names.Text(i)), values.Text(i)) {
				return o, sqlerr.Refuse("the option %s, or its value, in a function of JSON", names.Text(i))
			}
		}
	}
	return o, nil
}

func (o *options) set(name, value string) bool {
	truth := strings.EqualFold(value, "true")
	isFlag := truth || strings.EqualFold(value, "false")
	switch name {
	case "timezone":
		o.formats.Zone = value
	case "dateformat":
		o.formats.Date = value
	case "timestampformat":
		o.formats.Timestamp = value
	case "timestampntzformat":
		o.formats.TimestampNTZ = value
	case "columnnameofcorruptrecord":
		o.corruptColumn = value
	case "mode":
		o.mode = strings.ToUpper(value)
		return slices.Contains([]string{"PERMISSIVE", "FAILFAST", "DROPMALFORMED"}, o.mode)
	case "ignorenullfields":
		o.keepNulls = !truth
		return isFlag
	case "primitivesasstring":
		o.primitivesAsString = truth
		return isFlag
	default:
		return value != "" && strings.EqualFold(fixedOptions[name], value)
	}
	return true
}
