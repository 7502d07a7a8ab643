/* Makes the Vulkan calls that a script on standard input asks for, one on each line.
 *
 *     setlayout NAME FLAGS [BINDING TYPE COUNT STAGES BINDING_FLAGS]...
 *     layout NAME PUSH_BYTES [SETLAYOUT]...
 *     compute NAME LAYOUT FILE [VALUE]    VALUE is that of specialization constant 0.
 *     graphics NAME LAYOUT VERTEX_FILE FRAGMENT_FILE
 *     linked NAME LAYOUT VERTEX_FILE FRAGMENT_FILE    The same, of libraries with inline modules.
 *     set NAME SETLAYOUT
 *     begin | end | pass | endpass | execute | dispatch | draw FIRST_VERTEX | constants LAYOUT
 *     use POINT PIPELINE                  POINT is 0 for graphics and 1 for compute.
 *     bind POINT LAYOUT FIRST_SET SET...
 *     push POINT LAYOUT SET_NUMBER        Pushes a storage buffer to binding 0.
 *     say WORD | abort | wait
 *
 * Numbers are Vulkan's. Nothing is submitted, so a faulty script cannot crash the device.
 */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#define S(type) .sType = VK_STRUCTURE_TYPE_##type
#define OK(call) ((call) < 0 ? fail(#call) : (void)0)
#define FIND(type) ((type)find(word()))
#define EXTENSION(name) ((PFN_##name)vkGetInstanceProcAddr(instance, #name))
enum { MOST = 16, MOST_OBJECTS = 4096 };

static VkInstance instance;
static VkDevice device;
static VkDescriptorPool pool;
static VkCommandPool command_pool;
static VkCommandBuffer commands, secondary;
static VkRenderPass render_pass;
static VkFramebuffer framebuffer;
static VkBuffer buffer;
static struct { char *name; uint64_t handle; } objects[MOST_OBJECTS];
static int object_count;

static void fail(const char *what) {
    fprintf(stderr, "player: %s failed\n", what);
    exit(2);
}

static char *word(void) { return strtok(NULL, " \n"); }
static uint32_t number(void) { return strtoul(word(), NULL, 0); }

static uint64_t find(const char *name) {
    for (int i = object_count - 1; i >= 0; i--)
        if (!strcmp(objects[i].name, name)) return objects[i].handle;
    fail(name);
    return 0;
}

/* A name that starts with an underscore is not told to Vulkan. */
static void keep(const char *name, VkObjectType type, uint64_t handle) {
    if (object_count == MOST_OBJECTS) fail("keeping an object");
    objects[object_count].name = strdup(name);
    objects[object_count++].handle = handle;
    VkDebugUtilsObjectNameInfoEXT info = {
        S(DEBUG_UTILS_OBJECT_NAME_INFO_EXT), .objectType = type, .objectHandle = handle, .pObjectName = name};
    if (name[0] != '_') OK(EXTENSION(vkSetDebugUtilsObjectNameEXT)(device, &info));
}

static void open_device(void) {
    const char *debug = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    VkApplicationInfo app = {S(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {
        S(INSTANCE_CREATE_INFO), .pApplicationInfo = &app, .enabledExtensionCount = 1, .ppEnabledExtensionNames = &debug};
    OK(vkCreateInstance(&info, NULL, &instance));
    VkPhysicalDevice gpu;
    uint32_t count = 1;
    OK(vkEnumeratePhysicalDevices(instance, &count, &gpu));
    const char *extensions[] = {"VK_KHR_push_descriptor", "VK_KHR_pipeline_library", "VK_EXT_graphics_pipeline_library"};
    VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries = {
        S(PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT), .graphicsPipelineLibrary = VK_TRUE};
    VkDeviceQueueCreateInfo queue = {S(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, .pQueuePriorities = (float[]){1}};
    VkDeviceCreateInfo create = {S(DEVICE_CREATE_INFO), &libraries, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue,
                                 .enabledExtensionCount = 3, .ppEnabledExtensionNames = extensions};
    OK(vkCreateDevice(gpu, &create, NULL, &device));
}

static void make_fixtures(void) {
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 9999}, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 9999}};
    VkDescriptorPoolCreateInfo pool_info = {
        S(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = MOST_OBJECTS, .poolSizeCount = 2, .pPoolSizes = sizes};
    OK(vkCreateDescriptorPool(device, &pool_info, NULL, &pool));
    VkCommandPoolCreateInfo commands_info = {
        S(COMMAND_POOL_CREATE_INFO), .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    OK(vkCreateCommandPool(device, &commands_info, NULL, &command_pool));
    VkCommandBufferAllocateInfo allocate = {S(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = command_pool, .commandBufferCount = 1};
    OK(vkAllocateCommandBuffers(device, &allocate, &commands));
    allocate.level = VK_COMMAND_BUFFER_LEVEL_SECONDARY;
    OK(vkAllocateCommandBuffers(device, &allocate, &secondary));
    VkCommandBufferBeginInfo begin = {S(COMMAND_BUFFER_BEGIN_INFO), .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
                                      .pInheritanceInfo = &(VkCommandBufferInheritanceInfo){S(COMMAND_BUFFER_INHERITANCE_INFO)}};
    OK(vkBeginCommandBuffer(secondary, &begin));
    OK(vkEndCommandBuffer(secondary));
    VkRenderPassCreateInfo pass = {S(RENDER_PASS_CREATE_INFO), .subpassCount = 1, .pSubpasses = &(VkSubpassDescription){0}};
    OK(vkCreateRenderPass(device, &pass, NULL, &render_pass));
    VkFramebufferCreateInfo frame = {S(FRAMEBUFFER_CREATE_INFO), .renderPass = render_pass, .width = 1, .height = 1, .layers = 1};
    OK(vkCreateFramebuffer(device, &frame, NULL, &framebuffer));
    VkBufferCreateInfo buffer_info = {S(BUFFER_CREATE_INFO), .size = 256, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    OK(vkCreateBuffer(device, &buffer_info, NULL, &buffer));
    VkDeviceMemory memory;
    OK(vkAllocateMemory(device, &(VkMemoryAllocateInfo){S(MEMORY_ALLOCATE_INFO), .allocationSize = 4096}, NULL, &memory));
    OK(vkBindBufferMemory(device, buffer, memory, 0));
}

static void make_set_layout(void) {
    const char *name = word();
    VkDescriptorSetLayoutBinding bindings[MOST] = {0};
    VkDescriptorBindingFlags flags[MOST];
    uint32_t layout_flags = number(), count = 0;
    for (const char *binding; count < MOST && (binding = word()); count++) {
        bindings[count].binding = atoi(binding);
        bindings[count].descriptorType = number();
        bindings[count].descriptorCount = number();
        bindings[count].stageFlags = number();
        flags[count] = number();
    }
    VkDescriptorSetLayoutBindingFlagsCreateInfo chained = {
        S(DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO), .bindingCount = count, .pBindingFlags = flags};
    VkDescriptorSetLayoutCreateInfo info = {S(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), &chained, layout_flags, count, bindings};
    VkDescriptorSetLayout layout;
    OK(vkCreateDescriptorSetLayout(device, &info, NULL, &layout));
    keep(name, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, (uint64_t)layout);
}

static void make_layout(void) {
    const char *name = word();
    VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, number()};
    VkDescriptorSetLayout sets[MOST];
    uint32_t count = 0;
    for (const char *set; count < MOST && (set = word());) sets[count++] = (VkDescriptorSetLayout)find(set);
    VkPipelineLayoutCreateInfo info = {S(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = count, .pSetLayouts = sets,
                                       .pushConstantRangeCount = range.size > 0, .pPushConstantRanges = &range};
    VkPipelineLayout layout;
    OK(vkCreatePipelineLayout(device, &info, NULL, &layout));
    keep(name, VK_OBJECT_TYPE_PIPELINE_LAYOUT, (uint64_t)layout);
}

static VkPipelineShaderStageCreateInfo load_stage(VkShaderStageFlagBits stage, int is_inline) {
    const char *path = word();
    FILE *file = fopen(path, "rb");
    if (!file) fail(path);
    uint32_t *code = malloc(1 << 16);
    VkShaderModuleCreateInfo *module = malloc(sizeof *module);
    *module = (VkShaderModuleCreateInfo){S(SHADER_MODULE_CREATE_INFO), .codeSize = fread(code, 1, 1 << 16, file), .pCode = code};
    fclose(file);
    VkPipelineShaderStageCreateInfo info = {S(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = stage, .pName = "main"};
    if (is_inline) info.pNext = module;
    else OK(vkCreateShaderModule(device, module, NULL, &info.module));
    return info;
}

static void make_compute(void) {
    const char *name = word();
    VkComputePipelineCreateInfo info = {S(COMPUTE_PIPELINE_CREATE_INFO), .layout = FIND(VkPipelineLayout)};
    info.stage = load_stage(VK_SHADER_STAGE_COMPUTE_BIT, 0);
    const char *given = word();
    uint32_t value = given ? atoi(given) : 0;
    VkSpecializationInfo values = {1, &(VkSpecializationMapEntry){0, 0, sizeof value}, sizeof value, &value};
    info.stage.pSpecializationInfo = given ? &values : NULL;
    VkPipeline pipeline;
    OK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    keep(name, VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline);
}

static void make_graphics(int is_linked) {
    const char *name = word();
    VkPipelineLayout layout = FIND(VkPipelineLayout);
    VkPipelineShaderStageCreateInfo stages[2];
    stages[0] = load_stage(VK_SHADER_STAGE_VERTEX_BIT, is_linked);
    stages[1] = load_stage(VK_SHADER_STAGE_FRAGMENT_BIT, is_linked);
    VkGraphicsPipelineCreateInfo info = {
        S(GRAPHICS_PIPELINE_CREATE_INFO), .stageCount = 2, .pStages = stages, .layout = layout, .renderPass = render_pass,
        .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){S(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)},
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
            S(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState = &(VkPipelineViewportStateCreateInfo){
            S(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1, .pViewports = &(VkViewport){0, 0, 1, 1, 0, 1},
            .scissorCount = 1, .pScissors = &(VkRect2D){{0, 0}, {1, 1}}},
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
            S(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
            S(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = 1}};
    VkPipeline pipeline, halves[2];
    VkPipelineLibraryCreateInfoKHR libraries = {S(PIPELINE_LIBRARY_CREATE_INFO_KHR), .libraryCount = 2, .pLibraries = halves};
    for (int half = 0; is_linked && half < 2; half++) {
        VkGraphicsPipelineLibraryCreateInfoEXT parts = {S(GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT), .flags = half ? 12 : 3};
        VkGraphicsPipelineCreateInfo library = info;
        library.pNext = &parts, library.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
        library.stageCount = 1, library.pStages = &stages[half];
        OK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &library, NULL, &halves[half]));
    }
    if (is_linked) info = (VkGraphicsPipelineCreateInfo){S(GRAPHICS_PIPELINE_CREATE_INFO), &libraries, .layout = layout};
    OK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    keep(name, VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline);
}

static void make_set(void) {
    const char *name = word();
    VkDescriptorSetAllocateInfo info = {S(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = pool, .descriptorSetCount = 1,
                                        .pSetLayouts = (VkDescriptorSetLayout[]){FIND(VkDescriptorSetLayout)}};
    VkDescriptorSet set;
    OK(vkAllocateDescriptorSets(device, &info, &set));
    keep(name, VK_OBJECT_TYPE_DESCRIPTOR_SET, (uint64_t)set);
}

static void bind_sets(int is_push) {
    VkPipelineBindPoint point = number();
    VkPipelineLayout layout = FIND(VkPipelineLayout);
    uint32_t first = number(), count = 0;
    VkDescriptorSet sets[MOST];
    for (const char *set; count < MOST && (set = word());) sets[count++] = (VkDescriptorSet)find(set);
    VkWriteDescriptorSet write = {S(WRITE_DESCRIPTOR_SET), .descriptorCount = 1, .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, 256}};
    if (is_push) EXTENSION(vkCmdPushDescriptorSetKHR)(commands, point, layout, first, 1, &write);
    else vkCmdBindDescriptorSets(commands, point, layout, first, count, sets, 0, NULL);
}

static void use_pipeline(void) {
    VkPipelineBindPoint point = number();
    vkCmdBindPipeline(commands, point, FIND(VkPipeline));
}

int main(void) {
    setvbuf(stdout, NULL, _IONBF, 0); /* The validation layer prints here, between the lines of `say`. */
    open_device();
    make_fixtures();
    VkRenderPassBeginInfo pass = {S(RENDER_PASS_BEGIN_INFO), .renderPass = render_pass, .framebuffer = framebuffer,
                                  .renderArea = {{0, 0}, {1, 1}}};
    for (char line[1024]; fgets(line, sizeof line, stdin);) {
        const char *verb = strtok(line, " \n");
#define ON(name) else if (!strcmp(verb, name))
        if (!verb) continue;
        ON("draw") vkCmdDraw(commands, 3, 1, number(), 0);
        ON("bind") bind_sets(0);
        ON("push") bind_sets(1);
        ON("use") use_pipeline();
        ON("constants") vkCmdPushConstants(commands, FIND(VkPipelineLayout), VK_SHADER_STAGE_ALL, 0, 4, &object_count);
        ON("dispatch") vkCmdDispatch(commands, 1, 1, 1);
        ON("execute") vkCmdExecuteCommands(commands, 1, &secondary);
        ON("begin") OK(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){S(COMMAND_BUFFER_BEGIN_INFO)}));
        ON("end") OK(vkEndCommandBuffer(commands));
        ON("pass") vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
        ON("endpass") vkCmdEndRenderPass(commands);
        ON("setlayout") make_set_layout();
        ON("layout") make_layout();
        ON("compute") make_compute();
        ON("graphics") make_graphics(0);
        ON("linked") make_graphics(1);
        ON("set") make_set();
        ON("say") puts(word());
        ON("abort") abort();
        ON("wait") pause();
        else fail(verb);
    }
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
    return 0;
}
