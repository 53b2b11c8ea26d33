package convert

import (
	"cmp"
	"strings"

	"example.com/tandem/connect/internal/pb"
	"example.com/tandem/internal/sql/engine"
	"example.com/tandem/internal/sql/parse"
	"example.com/tandem/internal/sql/syntax"
)

// expr converts a Column.
func (c *conversion) expr(expression *pb.Expression) syntax.Expr {
	if site := expression.GetCommon().GetOrigin().GetPythonOrigin().GetCallSite(); site != "" {
		engine.SetNear(c.ctx, site[strings.LastIndexAny(site, `/\`)+1:])
	}
	switch e := expression.GetExprType().(type) {
	case *pb.Expression_Literal_:
		return c.literal(e.Literal)
	case *pb.Expression_UnresolvedAttribute_:
		return columnReference(e.UnresolvedAttribute)
	case *pb.Expression_UnresolvedStar_:
		return starReference(e.UnresolvedStar)
	case *pb.Expression_UnresolvedRegex_:
		return regexReference(e.UnresolvedRegex)
	case *pb.Expression_ExpressionString_:
		return syntax.Rewrite(must(parse.Item(e.ExpressionString.GetExpression())), c.bindWritten)
	case *pb.Expression_UnresolvedFunction_:
		return c.function(e.UnresolvedFunction)
	case *pb.Expression_CallFunction:
		return c.functionByName(e.CallFunction)
	case *pb.Expression_CommonInlineUserDefinedFunction:
		return c.inlineUDF(e.CommonInlineUserDefinedFunction)
	case *pb.Expression_NamedArgumentExpression:
		return &syntax.NamedArgument{Name: e.NamedArgumentExpression.GetKey(), Value: c.expr(e.NamedArgumentExpression.GetValue())}
	case *pb.Expression_LambdaFunction_:
		return c.lambda(e.LambdaFunction)
	case *pb.Expression_UnresolvedNamedLambdaVariable_:
		return &syntax.Variable{Name: variableName(e.UnresolvedNamedLambdaVariable)}
	case *pb.Expression_Alias_:
		return c.aliasedExpr(e.Alias)
	case *pb.Expression_Cast_:
		return c.cast(e.Cast)
	case *pb.Expression_UnresolvedExtractValue_:
		return syntax.NewCall("get_item", c.expr(e.UnresolvedExtractValue.GetChild()), c.expr(e.UnresolvedExtractValue.GetExtraction()))
	case *pb.Expression_UpdateFields_:
		return c.updateField(e.UpdateFields)
	case *pb.Expression_Window_:
		return c.window(e.Window)
	case *pb.Expression_SubqueryExpression:
		return c.subquery(e.SubqueryExpression)
	case *pb.Expression_SortOrder_:
		fail("UNSUPPORTED_EXPR_FOR_OPERATOR", "asc and desc only make a key for an order, and no value")
	case *pb.Expression_DirectShufflePartitionId:
		refuse("repartitionById")
	}
	refuse("an expression of no kind")
	return nil
}

func (c *conversion) aliasedExpr(a *pb.Expression_Alias) *syntax.Alias {
	if len(a.GetName()) == 0 {
		fail(invalidPlan, "an alias needs a name")
	}
	alias := &syntax.Alias{Expr: c.expr(a.GetExpr()), Names: a.GetName(), Metadata: metadataOf(a.GetMetadata())}
	if inner, is := alias.Expr.(*syntax.Alias); is { // A generator must be directly under its names.
		alias.Expr, alias.Metadata = inner.Expr, cmp.Or(alias.Metadata, inner.Metadata)
	}
	return alias
}

func (c *conversion) cast(e *pb.Expression_Cast) syntax.Expr {
	if e.GetEvalMode() == pb.Expression_Cast_EVAL_MODE_LEGACY {
		refuse("a cast with ANSI mode off")
	}
	cast := &syntax.Cast{Expr: c.expr(e.GetExpr()), Try: e.GetEvalMode() == pb.Expression_Cast_EVAL_MODE_TRY}
	if e.GetType() != nil {
		cast.Type = typeReader{casting: true}.read(e.GetType())
	} else {
		cast.Type = must(parse.Type(e.GetTypeStr()))
	}
	return cast
}

// updateField converts withField and dropFields.
func (c *conversion) updateField(e *pb.Expression_UpdateFields) syntax.Expr {
	update := &syntax.UpdateField{Struct: c.expr(e.GetStructExpression()), Path: []string{""}}
	if e.GetFieldName() != "" {
		update.Path = must(parse.Name(e.GetFieldName()))
	}
	if e.GetValueExpression() != nil {
		update.Value = c.expr(e.GetValueExpression())
	}
	return update
}

func (c *conversion) lambda(e *pb.Expression_LambdaFunction) syntax.Expr {
	return &syntax.Lambda{Parameters: each(e.GetArguments(), variableName), Body: c.expr(e.GetFunction()), Generated: true}
}

func variableName(v *pb.Expression_UnresolvedNamedLambdaVariable) string {
	return strings.Join(v.GetNameParts(), ".")
}

func (c *conversion) sortKey(order *pb.Expression_SortOrder) syntax.SortKey {
	return syntax.SortKey{
		Expr:       c.expr(order.GetChild()),
		Descending: order.GetDirection() != pb.Expression_SortOrder_SORT_DIRECTION_ASCENDING,
		NullsFirst: order.GetNullOrdering() == pb.Expression_SortOrder_SORT_NULLS_FIRST,
	}
}
