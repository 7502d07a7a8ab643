/* Creates a compute pipeline from argv[1] with the layout of layout.c, under the validation layer,
   and prints the ID of each error. */
#include <stdio.h>
#include <stdlib.h>

#include "layout.c"

static VKAPI_ATTR VkBool32 VKAPI_CALL report(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                             VkDebugUtilsMessageTypeFlagsEXT type,
                                             const VkDebugUtilsMessengerCallbackDataEXT *data,
                                             void *user)
{
    printf("%s\n", data->pMessageIdName);
    return VK_TRUE; /* The driver is spared what the layer objects to. */
}

int main(int argc, char **argv)
{
    const char *layer = "VK_LAYER_KHRONOS_validation", *extension = "VK_EXT_debug_utils";
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, NULL, 0, &application, 1, &layer, 1, &extension};
    VkInstance instance;
    if (vkCreateInstance(&instance_info, NULL, &instance)) return 2;

    VkDebugUtilsMessengerCreateInfoEXT messenger_info = {
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT, NULL, 0,
        VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT, VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, report};
    VkDebugUtilsMessengerEXT messenger;
    ((PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"))(
        instance, &messenger_info, NULL, &messenger);

    uint32_t count = 1;
    VkPhysicalDevice physical;
    if (vkEnumeratePhysicalDevices(instance, &count, &physical) < 0 || !count) return 2;
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(physical, &features);
    float priority = 1;
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, 0, 1, &priority};
    VkDeviceCreateInfo device_info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, NULL, 0, 1, &queue, .pEnabledFeatures = &features};
    VkDevice device;
    if (vkCreateDevice(physical, &device_info, NULL, &device)) return 2;

    static uint32_t code[1 << 16];
    FILE *file = fopen(argv[1], "rb");
    VkShaderModuleCreateInfo module_info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, fread(code, 1, sizeof code, file), code};
    VkShaderModule module;
    VkDescriptorSetLayout sets[SET_LAYOUT_COUNT + 1];
    VkPipelineLayout layout;
    if (vkCreateShaderModule(device, &module_info, NULL, &module)) return 2;
    if (create_pipeline_layout(device, sets, &layout)) return 2;

    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, NULL, 0,
        {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, NULL, 0, VK_SHADER_STAGE_COMPUTE_BIT, module, "main"}, layout};
    VkPipeline pipeline;
    if (vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline) == VK_SUCCESS) puts("created");
    return 0;
}
