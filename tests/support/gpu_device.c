/* The lavapipe device. It opens on first use, with every feature but robustness, and lasts as long as the program. */
#include <stdlib.h>

#include "support/gpu_run.h"

static VkInstance instance;
static VkPhysicalDevice lavapipe;
static VkDevice device;
static VkPhysicalDeviceVulkan11Properties properties_11;
static VkPhysicalDeviceVulkan12Properties properties_12;

/* The driver and its compiler keep memory that they never free. */
/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers chose the names. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void)
{
    return "leak:libvulkan\nleak:libLLVM\nleak:_dri.so\nleak:libEGL\n";
}

__attribute__((visibility("default"))) const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}

/* Following the thread-local storage of a driver that is loaded late sometimes crashes the search for leaks. */
__attribute__((visibility("default"))) const char *__asan_default_options(void)
{
    return "intercept_tls_get_addr=0";
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void find_lavapipe(void)
{
    setenv("VK_LOADER_DRIVERS_SELECT", "*lvp*", 0);
    setenv("NODEVICE_SELECT", "1", 0);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
    setenv("GALLIVM_PERF", "nopt", 0); /* Optimising a test's shader takes longer than running it. */
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkPhysicalDevice found[16];
    uint32_t count = sizeof found / sizeof *found;
    if (vkCreateInstance(&info, NULL, &instance) < 0 || vkEnumeratePhysicalDevices(instance, &count, found) < 0)
        count = 0;
    for (uint32_t i = 0; i < count && !lavapipe; i++) {
        properties_12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES;
        properties_11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES;
        properties_11.pNext = &properties_12;
        VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                           .pNext = &properties_11};
        vkGetPhysicalDeviceProperties2(found[i], &all);
        if (properties_12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE)
            lavapipe = found[i];
    }
    if (!lavapipe)
        fail_msg("Vulkan has no lavapipe device: install mesa-vulkan-drivers");
}

VkDevice gpu_device(void)
{
    if (device)
        return device;
    find_lavapipe();
    VkPhysicalDeviceVulkan13Features features_13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features features_12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                    .pNext = &features_13};
    VkPhysicalDeviceVulkan11Features features_11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                                    .pNext = &features_12};
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &features_11};
    vkGetPhysicalDeviceFeatures2(lavapipe, &features);
    features.features.robustBufferAccess = VK_FALSE;
    features_13.robustImageAccess = VK_FALSE;
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    assert_vulkan(vkCreateDevice(lavapipe, &info, NULL, &device));
    return device;
}

uint32_t gpu_subgroup_size(void)
{
    gpu_device();
    return properties_11.subgroupSize;
}

/* The driver describes itself as "Mesa 22.3.6 (LLVM 15.0.6)". Older builds give no driverVersion. */
uint32_t gpu_mesa_version(void)
{
    gpu_device();
    return (uint32_t)strtoul(properties_12.driverInfo + sizeof "Mesa", NULL, 10);
}
