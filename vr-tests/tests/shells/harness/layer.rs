//! The layer of `vr-tests/layer`, which lists its orders, put between a client and its drivers.

use super::program;
use serde_json::{Value, json};
use std::fs;
use std::process::Command;
use tempfile::TempDir;

pub(crate) struct Layer(TempDir);

impl Layer {
    pub(crate) fn new() -> Self {
        let (folder, library) = (TempDir::new().unwrap(), program("libparlor_test_layer.so"));
        let extensions = [
            "foveation",
            "foveation_configuration",
            "swapchain_update_state",
        ]
        .map(|name| json!({"name": format!("XR_FB_{name}"), "extension_version": "1"}));
        let openxr = json!({"file_format_version": "1.0.0", "api_layer": {
            "name": "XR_APILAYER_PARLOR_test",
            "api_version": "1.0",
            "implementation_version": "1",
            "description": "",
            "library_path": library,
            "instance_extensions": extensions,
            "disable_environment": "PARLOR_NO_LAYER",
        }});
        let vulkan = json!({"file_format_version": "1.0.0", "layer": {
            "name": "VK_LAYER_PARLOR_test",
            "type": "GLOBAL",
            "api_version": "1.3.0",
            "implementation_version": "1",
            "description": "Loses the device",
            "library_path": library,
            "functions": {
                "vkGetInstanceProcAddr": "parlor_find_for_instance",
                "vkGetDeviceProcAddr": "parlor_find_for_device",
            },
            "disable_environment": {"PARLOR_NO_LAYER": "1"},
        }});
        for (place, manifest) in [
            ("openxr/1/api_layers/implicit.d", openxr),
            ("vulkan/implicit_layer.d", vulkan),
        ] {
            let place = folder.path().join(place);
            fs::create_dir_all(&place).unwrap();
            fs::write(place.join("parlor.json"), manifest.to_string()).unwrap();
        }
        Self(folder)
    }

    /// The same command, whose loaders find the layer.
    pub(crate) fn beneath(&self, mut command: Command) -> Command {
        let folders = format!("{}:/usr/local/share:/usr/share", self.0.path().display());
        command.env("XDG_DATA_DIRS", folders);
        command.env("PARLOR_LAYER_ORDERS", self.0.path().join("orders.json"));
        command
    }

    /// Replaces all earlier orders.
    pub(crate) fn order(&self, orders: Value) {
        let draft = self.0.path().join("draft");
        fs::write(&draft, orders.to_string()).unwrap();
        fs::rename(draft, self.0.path().join("orders.json")).unwrap();
    }
}
