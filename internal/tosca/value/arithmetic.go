package value

import (
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"slices"
	"strconv"
)

// Arithmetic is exact, on the decimals as they were written. Only a result is rounded to a float.

var (
	errNotNumber = errors.New("takes numbers, or quantities of a known scalar type")
	errOverflow  = errors.New("the result does not fit into 64 bits")
	errByZero    = errors.New("division by zero")
)

func isNumber(v any) bool {
	_, is := v.(json.Number)
	return is
}

func isFraction(v any) bool {
	_, err := ParseInteger(Text(v))
	return err != nil
}

func sum(kind Kind, args []any) (any, error) { return fold(kind, kind, args, (*big.Rat).Add) }

func difference(kind Kind, args []any) (any, error) { return fold(kind, kind, args, (*big.Rat).Sub) }

func product(kind Kind, args []any) (any, error) { return fold(kind, Float, args, (*big.Rat).Mul) }

func quotient(kind Kind, args []any) (any, error) {
	if divisor := Magnitude(Float, args[1]); divisor != nil && divisor.Sign() == 0 {
		return nil, errByZero
	}
	return fold(kind, Float, args, (*big.Rat).Quo)
}

func remainder(kind Kind, args []any) (any, error) {
	if divisor := Magnitude(Float, args[1]); divisor != nil && divisor.Sign() == 0 {
		return nil, errByZero
	}
	return fold(kind, Float, args, func(z, x, y *big.Rat) *big.Rat {
		times := truncate(new(big.Rat).Quo(x, y))
		return z.Sub(x, times.Mul(times, y))
	})
}

// fold combines a first argument of one kind with further ones of another.
func fold(kind, others Kind, args []any, combine func(z, x, y *big.Rat) *big.Rat) (any, error) {
	const maxBits = 1 << 13
	result := Magnitude(kind, args[0])
	for _, arg := range args[1:] {
		operand := Magnitude(others, arg)
		if result == nil || operand == nil {
			return nil, errNotNumber
		}
		combine(result, result, operand)
		if result.Num().BitLen()+result.Denom().BitLen() > maxBits {
			return nil, errOverflow
		}
	}
	switch {
	case result == nil:
		return nil, errNotNumber
	case kind.HasUnits() && !isNumber(args[0]):
		return quantity(kind, result, Text(args[0]))
	case result.IsInt() && !result.Num().IsInt64() && !slices.ContainsFunc(args, isFraction):
		return nil, errOverflow
	}
	return numberOf(result)
}

// quantity writes an amount in the canonical unit of its kind. The Simple Profile has none, and keeps the unit of like.
func quantity(kind Kind, amount *big.Rat, like string) (any, error) {
	var name string
	if defined := kind.Units(); defined == nil {
		_, u, err := splitQuantity(kind, like)
		if err != nil {
			return nil, err
		}
		name = u.name
		amount.Mul(amount, big.NewRat(units[kind][0].factor, u.factor))
	} else {
		name = defined.Canonical
		if defined.Whole {
			amount = truncate(amount)
		}
	}
	number, err := numberOf(amount)
	return Text(number) + " " + name, err
}

func numberOf(r *big.Rat) (any, error) {
	if r.IsInt() && r.Num().IsInt64() {
		return Int(r.Num().Int64()), nil
	}
	f, _ := r.Float64()
	if math.IsInf(f, 0) {
		return nil, errOverflow
	}
	return json.Number(strconv.FormatFloat(f, 'g', -1, 64)), nil
}

func truncate(r *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Quo(r.Num(), r.Denom())) }

func floor(r *big.Rat) *big.Int { return new(big.Int).Div(r.Num(), r.Denom()) }

func ceil(r *big.Rat) *big.Int {
	below := floor(new(big.Rat).Neg(r))
	return below.Neg(below)
}

// round takes a half down, as the standard has it.
func round(r *big.Rat) *big.Int { return ceil(new(big.Rat).Sub(r, big.NewRat(1, 2))) }

func rounding(whole func(*big.Rat) *big.Int) func(Kind, []any) (any, error) {
	return func(_ Kind, args []any) (any, error) {
		number := Magnitude(Float, args[0])
		if number == nil {
			return nil, errNotNumber
		}
		if result := whole(number); result.IsInt64() {
			return Int(result.Int64()), nil
		}
		return nil, errOverflow
	}
}
