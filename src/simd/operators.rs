//! Operator boilerplate for the back ends' one-field vector types.

/// Implements binary operators from expressions on the wrapped values.
macro_rules! operators {
    ($vector:ident: $($operator:ident $method:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl std::ops::$operator for $vector {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self($result)
            }
        }
    )*};
}

/// Implements selection between two vectors: `a` where the mask is set, else `b`.
macro_rules! selects {
    ($mask_type:ident: $($vector:ident |$mask:ident, $a:ident, $b:ident| $result:expr;)*) => {$(
        impl super::traits::Select<$mask_type, Self> for $vector {
            #[inline(always)]
            fn blend(self, $mask: $mask_type, $b: Self) -> Self {
                let $a = self;
                $result
            }
        }
    )*};
}

/// Implements the operators that follow from a back end's own: negation, and a constant on the right.
macro_rules! derived_operators {
    ($floats:ident, $ints:ident, $mask:ident) => {
        derived_operators!($mask selects $floats or f32, $ints or u32);
        derived_operators!($floats with f32: Add add, Sub sub, Mul mul, Div div);
        derived_operators!($ints with u32: Add add, Sub sub, Mul mul, Shl shl, Shr shr);
        derived_operators!($ints with u32: BitAnd bitand, BitOr bitor, BitXor bitxor);

        impl std::ops::Neg for $floats {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                (self.to_bits() ^ 0x8000_0000).as_float_bits()
            }
        }
    };
    ($mask:ident selects $($vector:ident or $constant:ty),*) => {$(
        impl super::traits::Select<$mask, $constant> for $vector {
            #[inline(always)]
            fn blend(self, mask: $mask, other: $constant) -> Self {
                super::traits::Select::blend(self, mask, self.splat(other))
            }
        }
    )*};
    ($vector:ident with $constant:ty: $($operator:ident $method:ident),*) => {$(
        impl std::ops::$operator<$constant> for $vector {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: $constant) -> Self {
                std::ops::$operator::$method(self, self.splat(other))
            }
        }
    )*};
}

/// Implements the logic of a mask whose wrapped value already has it.
macro_rules! mask_operators {
    ($mask:ident) => {
        operators! { $mask:
            BitAnd bitand |a, b| a & b;
            BitOr bitor |a, b| a | b;
            BitXor bitxor |a, b| a ^ b;
        }

        impl std::ops::Not for $mask {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                Self(!self.0)
            }
        }
    };
}

/// Defines trait methods that are one expression each, all `#[inline(always)]`.
macro_rules! inlined {
    ($(fn $name:ident $arguments:tt -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name $arguments -> $result {
            $body
        }
    )*};
}
