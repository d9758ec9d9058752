//! Properties that hold a list of resources.

use super::values::{Kind, Plain};
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::SimpleVar;
use std::marker::PhantomData;

/// The inspector adds a row as `null`.
type Typed<T> = Array<Option<Gd<T>>>;

/// A typed array to the engine, which also takes an untyped one, as the engine's own classes do.
pub struct Rows<T>(AnyArray, PhantomData<T>);

impl<T> Clone for Rows<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T> std::fmt::Debug for Rows<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<T: GodotClass> GodotConvert for Rows<T> {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        Typed::<T>::godot_shape()
    }
}

impl<T: GodotClass> ToGodot for Rows<T> {
    type Pass = godot::meta::conv::ByValue;

    fn to_godot(&self) -> AnyArray {
        self.0.clone()
    }
}

impl<T: GodotClass> FromGodot for Rows<T> {
    fn try_from_godot(array: AnyArray) -> Result<Self, ConvertError> {
        Ok(Self(array, PhantomData))
    }
}

impl<T: GodotClass> SimpleVar for Rows<T> {}

impl<T: GodotClass> Export for Rows<T> {}

/// It is shared with scripts, so that `append` works on the property.
pub struct List<T: GodotClass>(Typed<T>);

impl<T: GodotClass> List<T> {
    /// Rows beyond these are ignored, with a warning, if a script appends them.
    const MOST_ROWS: usize = 250;

    /// Counts a row that is still empty, too.
    pub fn has_rows(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn has_too_many(&self) -> bool {
        self.0.len() > Self::MOST_ROWS
    }

    /// With their places, for which empty rows count.
    pub fn numbered(&self) -> impl Iterator<Item = (usize, Gd<T>)> {
        self.0.iter_shared().take(Self::MOST_ROWS).enumerate().filter_map(|(index, row)| Some((index, row?)))
    }

    pub fn iter(&self) -> impl Iterator<Item = Gd<T>> {
        self.0.iter_shared().take(Self::MOST_ROWS).flatten()
    }
}

impl<T: GodotClass> Default for List<T> {
    fn default() -> Self {
        Self(Array::new())
    }
}

impl<T: GodotClass> Kind<List<T>, Rows<T>> for Plain {
    fn show(stored: &List<T>) -> Rows<T> {
        Rows(stored.0.clone().upcast_any_array(), PhantomData)
    }

    fn store(shown: &Rows<T>) -> Result<List<T>, String> {
        let most = List::<T>::MOST_ROWS;
        let converted = || shown.0.iter_shared().map(|row| row.try_to::<Option<Gd<T>>>().ok()).collect();
        let rows = (shown.0.len() <= most)
            .then(|| shown.0.clone().try_cast_array().ok().or_else(converted))
            .flatten();
        rows.map(List).ok_or_else(|| format!("at most {most} of {}", T::class_id()))
    }
}
