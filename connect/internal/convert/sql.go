package convert

import (
	"context"
	"strings"

	"example.com/tandem/connect/internal/pb"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/parse"
	"example.com/tandem/internal/sql/session"
	"example.com/tandem/internal/sql/sqlerr"
	"example.com/tandem/internal/sql/syntax"
)

// Statement returns the statement that spark.sql was given, with its arguments in their places.
func (c *Converter) Statement(ctx context.Context, r *pb.Relation) (_ syntax.Statement, _ session.Parameters, err error) {
	defer catch(&err)
	sql := r.GetSql()
	if with := r.GetWithRelations(); with != nil {
		sql = with.GetRoot().GetSql()
	}
	if sql == nil {
		fail("INVALID_PLAN_INPUT", "the command has no SQL")
	}
	pass := &conversion{Converter: c, ctx: ctx}
	statement := pass.statement(sql, r.GetWithRelations().GetReferences())
	return statement, session.Parameters{Frames: pass.frameOf(nil)}, nil
}

func (c *conversion) sql(sql *pb.SQL) syntax.Query { return c.sqlWith(sql, nil) }

// sqlWith converts a query whose text may name some DataFrames by their aliases.
func (c *conversion) sqlWith(sql *pb.SQL, references []*pb.Relation) syntax.Query {
	q, isQuery := c.statement(sql, references).(*syntax.QueryStatement)
	if !isQuery {
		refuse("a statement that isn't a query as part of a plan")
	}
	return q.Query
}

func (c *conversion) statement(sql *pb.SQL, references []*pb.Relation) syntax.Statement {
	frames := map[string]syntax.Query{}
	for _, reference := range references {
		frames[strings.ToLower(reference.GetSubqueryAlias().GetAlias())] = c.relation(reference)
	}
	statement := must(parse.Statement(sql.GetQuery()))
	engine.AddText(c.ctx, statement.Text())
	_, c.definesView = statement.(*syntax.CreateView)
	return syntax.Rewrite(statement, func(node syntax.Node) syntax.Node {
		switch node := node.(type) {
		case *syntax.Parameter:
			return c.argument(sql, node)
		case *syntax.Table:
			if name := node.Name.Parts; len(name) == 1 && frames[strings.ToLower(name[0])] != nil {
				return frames[strings.ToLower(name[0])]
			}
		}
		return c.bindWritten(node)
	})
}

// argument returns the value of a parameter. One that has none is left for the resolver to report.
func (c *conversion) argument(sql *pb.SQL, marker *syntax.Parameter) syntax.Expr {
	given := sql.GetNamedArguments()[marker.Name]
	if marker.Name == "" && marker.Index < len(sql.GetPosArguments()) {
		given = sql.PosArguments[marker.Index]
	}
	if given == nil {
		return marker
	}
	value := c.expr(given)
	check(sqlerr.At(marker.Place(), c.session.CheckConstant(c.ctx, value)))
	return value
}
