//! The graphics adapter and its faults; and, in the files beside this, short ways to say things to wgpu.

pub(super) mod bindings;
pub(super) mod gpu_struct;
pub(super) mod meter;
pub(super) mod pipeline;
pub(super) mod recorder;
pub(super) mod resources;
pub(super) mod shader;

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};

use crate::foundation::lock;

const NO_ADAPTER: &str = "no graphics adapter was found. Ridgeline needs Vulkan, Metal or DX12; OpenGL alone is not \
enough. Update the graphics driver, or on Debian or Ubuntu run `sudo apt-get install mesa-vulkan-drivers`, which \
also works with no GPU";

#[derive(Clone)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first fault. Later ones are nearly always its echoes.
    fault: Arc<Mutex<Option<String>>>,
}

impl Gpu {
    pub fn instance() -> wgpu::Instance {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        // Checking the arguments of indirect draws costs a compute pass for each render pass, and they are our own.
        descriptor.flags -= wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
        wgpu::Instance::new(descriptor.with_env())
    }

    /// An adapter for drawing with no display.
    pub fn headless() -> Result<Self> {
        Self::new(&Self::instance(), None)
    }

    pub fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self> {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options =
            wgpu::RequestAdapterOptions { power_preference, compatible_surface: surface, ..Default::default() };
        let Ok(adapter) = pollster::block_on(instance.request_adapter(&options)) else { bail!(NO_ADAPTER) };
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("ridgeline"),
            required_features: adapter.features()
                & (wgpu::Features::TIMESTAMP_QUERY
                    | wgpu::Features::PIPELINE_STATISTICS_QUERY
                    | wgpu::Features::SHADER_EARLY_DEPTH_TEST),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).with_context(|| {
            format!("cannot start the graphics adapter {}; try a newer driver", adapter.get_info().name)
        })?;
        let fault = Arc::new(Mutex::new(None));
        let (errors, losses) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| _ = lock(&errors).get_or_insert_with(|| error.to_string())));
        device.set_device_lost_callback(move |_, why| {
            _ = lock(&losses).get_or_insert_with(|| format!("the device was lost: {why}"))
        });
        Ok(Self { adapter, device, queue, fault })
    }

    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Older lavapipe ignores the gradients that it is given, and can then take minutes over one frame.
    pub(super) fn can_filter_anisotropically(&self) -> bool {
        let info = self.adapter.get_info();
        let mesa = info.driver_info.strip_prefix("Mesa ").and_then(|version| version.split('.').next()?.parse().ok());
        !self.is_software() || mesa.is_none_or(|major: u32| major >= 26)
    }

    /// The bytes of all buffers and textures, where the adapter tells.
    pub fn memory(&self) -> Option<u64> {
        self.device.generate_allocator_report().map(|report| report.total_allocated_bytes)
    }

    /// Fails once the device has reported an error or been lost.
    pub fn check(&self) -> Result<()> {
        match &*lock(&self.fault) {
            Some(fault) => bail!("the graphics adapter {} failed: {fault}", self.name()),
            None => Ok(()),
        }
    }

    /// Blocks until everything submitted is done.
    pub fn wait(&self) -> Result<()> {
        let finished = self.device.poll(wgpu::PollType::wait_indefinitely());
        self.check()?;
        finished.map(drop).context("the graphics adapter stopped answering")
    }
}
