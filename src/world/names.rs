//! Keys whose value names an entry of the built-in data.

use std::borrow::Cow;
use std::sync::LazyLock;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::foundation::embedded;

pub(super) const BIOMES: [&str; 7] = ["alpine", "desert", "prairie", "tropical", "tundra", "wetland", "woodland"];

pub(super) fn biome_file<T: serde::de::DeserializeOwned>(name: &str) -> anyhow::Result<T> {
    embedded::json(&format!("assets/biomes/{name}.json"))
}

fn entries(list: &str) -> Vec<Value> {
    embedded::json(&format!("assets/catalogue/{list}.json")).expect("a test loads the catalogue")
}

/// The first model of each species, in the order of their numbers.
static SPECIES: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let models = entries("models");
    (0..).map_while(|number| models.iter().find(|model| model["species"] == number).cloned()).collect()
});

/// Declares a name, given the entries with a `name` and a `description` that it may be.
macro_rules! name {
    ($type:ident, $help:literal, $entries:expr) => {
        #[doc = $help]
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub(crate) struct $type(pub String);

        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                let choice =
                    |entry: &Value| json!({ "description": entry["description"], "type": "string", "const": entry["name"] });
                json_schema!({ "description": $help, "oneOf": $entries.iter().map(choice).collect::<Value>() })
            }
        }
    };
}

name!(Texture, "The close-up detail that the viewer draws on a material.", entries("surfaces"));
name!(Species, "A kind of tree.", SPECIES);
name!(
    BiomeName,
    "A kind of country.",
    BIOMES.map(|name| json!({ "name": name, "description": biome_file::<Value>(name).expect("a test loads it")["description"] }))
);

impl Species {
    #[cfg(feature = "viewer")]
    pub fn names() -> impl Iterator<Item = &'static str> {
        SPECIES.iter().filter_map(|model| model["name"].as_str())
    }

    /// What instances and exports know it by.
    pub fn number(&self) -> u8 {
        SPECIES.iter().position(|model| model["name"] == *self.0).expect("worlds are checked against the same names")
            as u8
    }
}
