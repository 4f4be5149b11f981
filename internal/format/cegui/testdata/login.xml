<dialog id="1" text="游戏登入框" xpos="0" ypos="0" height="200" width="300">
  <static id="2" text="用户名" xpos="100" ypos="40" height="20" width="100"></static>
  <edit id="3" text="" xpos="180" ypos="40" height="20" width="200" type="0"></edit>
  <static id="4" text="密码" xpos="100" ypos="80" height="20" width="100"></static>
  <edit id="5" text="" xpos="180" ypos="80" height="20" width="200" type="1"></edit>
  <buttom id="6" text="确定" xpos="100" ypos="130" height="20" width="100"></buttom>
  <buttom id="7" text="取消" xpos="180" ypos="130" height="20" width="200"></buttom>
</dialog>
